import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parse, stringify } from "yaml";
import { connect, type Api } from "./api.ts";
import { untilUsable } from "./pods.ts";
import { fromLab, run, type Finished, type RunOptions } from "./programs.ts";
import { stopwatch } from "./time.ts";

/** In the order of their turns. kindred goes first, so cold caches count against it. */
export const TOOLS = ["kindred", "kind"] as const;
export type Tool = (typeof TOOLS)[number];

export interface Shape {
  readonly engine?: "docker" | "podman";
  readonly workers?: number;
  readonly name?: string;
}

export interface BootTimes {
  readonly returns: number;
  readonly usable: number;
}

/** A cluster, driven through one tool's command line. Both tools get the same arguments and config. */
export interface Cluster {
  readonly controlPlane: string;
  /** Runs the tool on this cluster. */
  cli(args: readonly string[], options?: RunOptions): Promise<Finished>;
  api(): Api;
  /** Times a command that brings the cluster up. The probe starts when it returns, as a script's next line would. */
  boot(command: () => Promise<unknown>): Promise<BootTimes>;
  create(...args: readonly string[]): Promise<BootTimes>;
  /** Removes the network too, so that every create starts as on a new CI machine that holds the image. */
  remove(): Promise<void>;
}

export function clusterOf(
  tool: Tool,
  { engine = "docker", workers = 0, name = "kind" }: Shape = {},
): Cluster {
  const directory = mkdtempSync(join(tmpdir(), "bench-"));
  const config = join(directory, "config.yaml");
  writeFileSync(config, configWith(workers));
  const env = {
    KUBECONFIG: join(directory, "kubeconfig"),
    // Both tools find docker unaided, and that search is part of what users wait for.
    ...(engine === "docker" ? {} : { KIND_EXPERIMENTAL_PROVIDER: engine }),
  };

  const cluster: Cluster = {
    controlPlane: `${name}-control-plane`,
    cli: (args, options) => run([tool, ...args, "--name", name], { ...options, env }),
    api: () => connect(env.KUBECONFIG),
    async boot(command) {
      await flushDisk();
      const elapsed = stopwatch();
      await command();
      const returns = elapsed();
      return { returns, usable: await untilUsable(cluster.api(), elapsed) };
    },
    create: (...args) => cluster.boot(() => cluster.cli(["create", "cluster", "--config", config, ...args])),
    async remove() {
      await cluster.cli(["delete", "cluster"]);
      await run([engine, "network", "rm", "--force", "kind"]);
    },
  };
  return cluster;
}

/** So that no measurement pays for the writes of what came before it. */
export async function flushDisk(): Promise<void> {
  await run(["sync", "--file-system", tmpdir()]);
}

/** The lab's config holds the containerd patch without which kind cannot start pods there. */
function configWith(workers: number): string {
  const base = parse(readFileSync(fromLab("LAB_KIND_CONFIG"), "utf8")) as object;
  const roles = ["control-plane", ...Array<string>(workers).fill("worker")];
  return stringify({ ...base, nodes: roles.map((role) => ({ role, image: fromLab("LAB_NODE_IMAGE") })) });
}
