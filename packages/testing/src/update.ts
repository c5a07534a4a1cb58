// A cluster that was made from another config is updated, where that is quicker than a create and comes to the same.
import { isDeepStrictEqual } from "node:util";
import type { CallOptions, Cluster, Config, UpdateOptions, UpdatePlan } from "@kindred/core";
import type { Recipe } from "./recipe.ts";

/**
 * The name of the checkpoint of the empty cluster, if the cluster could be updated from there. The files and images
 * that its config names must be as they were then, since an update restarts no pod that has read them.
 */
export async function updatableCheckpoint(
  cluster: Cluster,
  recipe: Recipe,
  call: CallOptions,
): Promise<string | undefined> {
  return unlessRefused(call, async () => {
    const present = await cluster.config(call);
    if (!present || !leavesNoTrace(present, recipe.config)) return undefined;
    const ending = await recipe.endingOfEmpty(present);
    const names = (await cluster.checkpoints(call)).map(({ name }) => name);
    const name = names.find((each) => each.startsWith("empty-") && each.endsWith(ending));
    return name !== undefined && isQuick(await update(cluster, recipe, { ...call, dryRun: true }), present)
      ? name
      : undefined;
  });
}

/** Tells whether the cluster now has the recipe's config. */
export async function updates(cluster: Cluster, recipe: Recipe, call: CallOptions): Promise<boolean> {
  // Nothing in an empty cluster is worth keeping.
  const plan = await unlessRefused(call, () => update(cluster, recipe, { ...call, force: true }));
  return plan !== undefined;
}

function update(cluster: Cluster, { shape }: Recipe, options: UpdateOptions): Promise<UpdatePlan> {
  // Without a config, an update would keep whatever the options do not name.
  return cluster.update({
    ...options,
    ...shape,
    config: shape.config ?? { object: {} },
    kubeconfig: false,
    ready: true,
  });
}

/** An update keeps the nodes' images, loaded images, what manifests have started, and pods on a lone control plane. */
function leavesNoTrace(from: Config, to: Config): boolean {
  const [before, after] = [from, to].map(({ cluster: { nodes }, extensions }) => ({
    images: new Set(nodes.map(({ image }) => image)),
    isLone: nodes.length === 1,
    manifests: extensions.manifests,
  }));
  const keepsImages = (from.extensions.images ?? []).every((image) => to.extensions.images?.includes(image));
  return keepsImages && isDeepStrictEqual(before, after);
}

/** A node's remaking takes as long as a create of one node, and they are made again one at a time. */
function isQuick({ changes }: UpdatePlan, { cluster: { nodes } }: Config): boolean {
  const remade = changes.flatMap(({ restarts }) => restarts.filter(({ what }) => what === "container"));
  return new Set(remade.map(({ node }) => node)).size <= (nodes.length > 1 ? 1 : 0);
}

/** A create mends whatever stands in an update's way, or gives the better error. */
async function unlessRefused<Result>(
  { signal }: CallOptions,
  task: () => Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await task();
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof Error && error.name === "KindredError") return undefined;
    throw error;
  }
}
