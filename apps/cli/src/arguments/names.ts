import { type Cluster, type Kindred, listPlugins } from "@kindred/core";
import type { Environment } from "../host.ts";

export type Candidate = readonly [value: string, description?: string];

interface Sources {
  readonly kindred: Kindred;
  /** The one that the line's `--name` picks. */
  readonly cluster: Cluster;
  readonly env: Environment;
  readonly signal: AbortSignal;
}

/** What the shell can offer, by the placeholder of an argument or of a flag's value. */
export const NAMES: Readonly<Record<string, (sources: Sources) => Promise<Candidate[]>>> = {
  cluster: async ({ kindred, signal }) =>
    (await kindred.list({ signal })).map(({ name, state }) => [name, state]),
  node: async ({ cluster, signal }) =>
    (await cluster.nodes({ signal })).map(({ name, role }) => [name, role]),
  snapshot: async ({ kindred }) => (await kindred.snapshots()).map(({ name }) => [name]),
  "image-cache": async ({ kindred, signal }) =>
    (await kindred.imageCaches({ signal })).map(({ name, nodeImage }) => [name, nodeImage]),
  checkpoint: async ({ cluster, signal }) =>
    (await cluster.checkpoints({ signal })).map(({ name }) => [name]),
  "host-port": async ({ cluster, signal }) =>
    (await cluster.ports({ signal }))
      .filter(({ origin }) => origin === "added")
      .map(({ hostPort, protocol, node }) => [`${hostPort}/${protocol}`, node]),
  provider: async ({ env, signal }) =>
    (await listPlugins({ env, signal }))
      .filter(({ kind }) => kind === "provider")
      .map((each) => [each.name, each.package]),
};
