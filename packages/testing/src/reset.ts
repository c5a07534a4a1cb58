import { type CallOptions, type Cluster, hasCode, type RewindOptions } from "@kindred/core";
import type { Recipe } from "./recipe.ts";
import type { TestCluster } from "./types.ts";
import { updatableCheckpoint, updates } from "./update.ts";

const NO_WAY_BACK = [
  "CLUSTER_NOT_FOUND",
  "CLUSTER_LOST",
  "NOT_INITIALISED",
  "NO_CONTROL_PLANE",
  "NODES_CHANGED",
  "CHECKPOINT_NOT_FOUND",
  "CHECKPOINT_OUTDATED",
  "CHECKPOINT_UNREADABLE",
];

/** How long a new cluster, and by default a set-up, may take to come to rest. */
const WAIT_MS = 5 * 60_000;

/**
 * Does the least that gives a prepared cluster: a rewind, or the set-up as well, or an update or a create before that.
 * Resolves with what it could reuse.
 */
export async function reset(
  cluster: TestCluster,
  recipe: Recipe,
  call: CallOptions,
): Promise<"setup" | "cluster" | "nodes" | "nothing"> {
  const { kindred, shape, checkpoints, options } = recipe;
  const { images = [], setup, restart, setupTimeoutMs = WAIT_MS } = options;
  const exportKubeconfig = (): Promise<void> =>
    cluster.exportKubeconfig({ ...call, kubeconfig: cluster.kubeconfigPath });
  if (await rewinds(cluster, { ...call, to: checkpoints.prepared, restart })) {
    await exportKubeconfig();
    return "setup";
  }

  const isReused = await rewinds(cluster, { ...call, to: checkpoints.empty });
  const isUpdated = !isReused && (await updatesEmpty(cluster, recipe, call));
  if (!isReused && !isUpdated) {
    await cluster.delete({ ...call, kubeconfig: false });
    await kindred.create({ ...call, ...shape, name: cluster.name, kubeconfig: false, ready: true });
  }
  if (!isReused) await cluster.checkpoint(checkpoints.empty, { ...call, waitMs: WAIT_MS });
  // An earlier set-up's images have been replaced, so its checkpoint must not be used again.
  for (const { name } of await cluster.checkpoints(call))
    if (name !== checkpoints.empty) await cluster.deleteCheckpoint(name, call);
  await exportKubeconfig();
  if (images.length > 0) await cluster.loadImages(images, call);
  await setup?.(cluster);
  // With no Node, the set-up's pods are meant to stay Pending.
  const ready = !(await cluster.config(call))?.extensions.apiOnly;
  await cluster.checkpoint(checkpoints.prepared, { ...call, waitMs: setupTimeoutMs, ready, restart });
  if (isReused) return "cluster";
  return isUpdated ? "nodes" : "nothing";
}

/** Empties a cluster of another config, and gives it this one. */
async function updatesEmpty(cluster: Cluster, recipe: Recipe, call: CallOptions): Promise<boolean> {
  const to = await updatableCheckpoint(cluster, recipe, call);
  if (to === undefined || !(await rewinds(cluster, { ...call, to }))) return false;
  // Their names stand for the former config.
  for (const { name } of await cluster.checkpoints(call)) await cluster.deleteCheckpoint(name, call);
  return updates(cluster, recipe, call);
}

async function rewinds(cluster: Cluster, options: RewindOptions): Promise<boolean> {
  try {
    await cluster.rewind(options).catch(async (error: unknown) => {
      if (!hasCode(error, "NOT_RUNNING")) throw error;
      await cluster.start({ signal: options.signal, onEvent: options.onEvent, ready: true });
      await cluster.rewind(options);
    });
    return true;
  } catch (error) {
    if (hasCode(error, ...NO_WAY_BACK)) return false;
    throw error;
  }
}
