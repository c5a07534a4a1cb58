import { mkdtemp, rm } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import {
  createKindred,
  type Kindred,
  KindredError,
  type KindredEvent,
  type KindredOptions,
} from "@kindred/core";
import { ignoring } from "@kindred/core/internal";
import { digest } from "./digests.ts";
import { recipeOf } from "./recipe.ts";
import { reset } from "./reset.ts";
import { takeSlot, trySlot } from "./slots.ts";
import { runOfAnyRunner } from "./test-run.ts";
import type { TestCluster, TestClusterOptions } from "./types.ts";

/** With the prefix and a node's suffix, it must fit a host name. */
const NAME = /^[a-z0-9]([a-z0-9-]{0,18}[a-z0-9])?$/;
const LONGEST_LABEL = 100;
const REUSED = {
  nothing: "created it and ran the set-up",
  nodes: "updated the cluster to this config, and ran the set-up",
  cluster: "reused the cluster, and ran the set-up",
  setup: "reused the cluster and its set-up",
};

/**
 * Gives a cluster in the state that the set-up leaves. It reuses one from an earlier file or run if one is free,
 * and makes one otherwise.
 */
export function acquireCluster(options: TestClusterOptions = {}): Promise<TestCluster> {
  return acquire(options, runOfAnyRunner(), () => undefined);
}

/** `onKubeconfig` learns the kubeconfig's path before the set-up runs. */
export async function acquire(
  options: TestClusterOptions,
  run: string,
  onKubeconfig: (path: string) => unknown,
): Promise<TestCluster> {
  const { signal, onEvent = printWarning, logsDirectory = "kindred-logs" } = options;
  const prefix = prefixOf(options);
  const kindred = libraryOf(options);
  const recipe = await recipeOf(kindred, run, options);
  const directory = await mkdtemp(join(tmpdir(), "kindred-kubeconfig-"));
  const slot = await takeSlot(slotsOf(prefix));

  const cluster: TestCluster = {
    ...kindred.cluster(`${prefix}${slot.number}`),
    kubeconfigPath: join(directory, "config"),
    async reset(call) {
      await reset(cluster, recipe, { signal, onEvent, ...call });
    },
    async keepLogs(label) {
      // The digest keeps apart labels that differ only in what is left out.
      const words = label.replaceAll(/[^\p{L}\p{N}]+/gu, "-").slice(0, LONGEST_LABEL);
      const path = resolve(logsDirectory, `${words}-${digest(label).slice(0, 6)}`.replace(/^-/, ""));
      await cluster.exportLogs(path).catch(ignoring("LOGS_INCOMPLETE"));
      return path;
    },
    async release() {
      await slot.release();
      await rm(directory, { recursive: true, force: true });
    },
    [Symbol.asyncDispose]: () => cluster.release(),
  };
  onKubeconfig(cluster.kubeconfigPath);
  const reused = await reset(cluster, recipe, { signal, onEvent }).catch(async (error: unknown) => {
    await cluster.release();
    throw error;
  });
  const message = `Test cluster "${cluster.name}": ${REUSED[reused]}`;
  if (options.onEvent) options.onEvent({ type: "info", message });
  else console.error(message);
  return cluster;
}

function printWarning(event: KindredEvent): void {
  if (event.type === "warning") console.warn(event.message);
}

/** Deletes the clusters of that name which are not in use, and resolves with their names. */
export async function deleteTestClusters(options: TestClusterOptions = {}): Promise<string[]> {
  const { signal, onEvent } = options;
  const prefix = prefixOf(options);
  const kindred = libraryOf(options);
  const deleted: string[] = [];
  for (const { name } of await kindred.list({ signal, onEvent })) {
    const number = name.startsWith(prefix) ? name.slice(prefix.length) : "";
    const slot = /^[1-9]\d*$/.test(number) && (await trySlot(slotsOf(prefix), Number(number)));
    if (!slot) continue;
    await kindred
      .cluster(name)
      .delete({ signal, onEvent, kubeconfig: false })
      .finally(() => slot.release());
    deleted.push(name);
  }
  return deleted;
}

function libraryOf({ provider, addons, env = process.env }: KindredOptions): Kindred {
  return createKindred({ provider: provider ?? (env["KINDRED_PROVIDER"] || undefined), addons, env });
}

function prefixOf({ name = digest(process.cwd()).slice(0, 6) }: TestClusterOptions): string {
  if (NAME.test(name)) return `kindred-test-${name}-`;
  throw new KindredError("INVALID_ARGUMENT", `${JSON.stringify(name)} cannot be the name of test clusters`, {
    remedy: "Use up to 20 lower-case letters, digits and hyphens, with a letter or digit at each end.",
  });
}

/** Not in the temporary directory, which some runners set anew for each worker. */
function slotsOf(prefix: string): string {
  return join(homedir(), ".cache", "kindred", "testing", `${prefix}slots`);
}
