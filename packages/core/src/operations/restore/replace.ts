import type { Step } from "../../base/steps/runner.ts";
import type { ClusterRecord } from "../../contract/cluster.ts";
import type { EngineInfo } from "../../contract/provider/index.ts";
import type { Call } from "../../lifecycle/frame/call.ts";
import { listPublishers } from "../../lifecycle/ports/publishers.ts";
import { removeAddons, removeContainers, removeOwned } from "../../lifecycle/teardown.ts";
import { publishedEndpoint } from "../../parts/cluster/credentials.ts";
import { listContainers } from "../../parts/cluster/members.ts";
import { recordIfReadable } from "../../parts/cluster/record.ts";
import { checkPort } from "../../parts/host/ports.ts";
import type { NodeHandle } from "../../parts/node/handle.ts";
import type { Manifest } from "../../parts/snapshot-store/manifest.ts";

/** The cluster that a restore takes the place of. It may have no containers. */
export interface Replaced {
  readonly containers: readonly NodeHandle[];
  /** The host ports that it holds, and that will be free. */
  readonly ports: readonly { readonly hostPort?: number }[];
  readonly apiPort: number | undefined;
}

export async function findReplaced(call: Call): Promise<Replaced> {
  const [containers, publishers] = await Promise.all([
    listContainers(call.provider, call.cluster.name, call),
    listPublishers(call),
  ]);
  const front = ["external-load-balancer", "control-plane"].flatMap((wanted) =>
    containers.filter(({ role }) => role === wanted),
  )[0];
  return {
    containers,
    ports: [
      ...containers.flatMap(({ container }) => (container.running ? container.ports : [])),
      ...publishers.flatMap(({ container, port }) => (container.running ? [port] : [])),
    ],
    apiPort: publishedEndpoint(front?.container.ports ?? [])?.port,
  };
}

export function deleteReplacedStep(call: Call, replaced: Replaced | undefined): Step {
  const { provider, cluster } = call;
  const nodes = replaced?.containers ?? [];
  return {
    id: "delete-replaced",
    title: "Deleting the cluster that it replaces",
    skip: nodes.length === 0,
    async run(context) {
      const record = await recordIfReadable(nodes, context);
      if (record) await removeAddons({ ...call, ...context, record });
      // The nodes go last, since a repeat finds the rest by them.
      await removeOwned(provider, { cluster: cluster.name, network: undefined }, context);
      await removeContainers(
        provider,
        nodes.map(({ container }) => container),
        context,
      );
    },
  };
}

/** The record to plan containers from. It has the former API port if that is free, so old kubeconfigs still work. */
export async function keepingApiPort(
  { record, apiPort }: Manifest,
  { replaced, engine }: { readonly replaced: Replaced | undefined; readonly engine: EngineInfo },
): Promise<ClusterRecord> {
  const { cluster } = record.config;
  const { apiServerAddress: address, apiServerPort } = cluster.networking;
  // Whether a port is free on another machine cannot be seen from here.
  const port = replaced?.apiPort ?? (engine.capabilities.publishesLocally ? apiPort : undefined);
  if (apiServerPort !== 0 || port === undefined) return record;
  if (await checkPort({ address, port, protocol: "TCP", setting: "" }, engine)) return record;
  const networking = { ...cluster.networking, apiServerPort: port };
  return { ...record, config: { ...record.config, cluster: { ...cluster, networking } } };
}
