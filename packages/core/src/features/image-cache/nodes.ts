// How nodes come to use a cache, and how one that has gone is made again for them.
import { hasCode, ignoring, messageOf } from "../../base/errors.ts";
import type { ClusterRecord } from "../../contract/cluster.ts";
import type { ContainerSpec } from "../../contract/provider/index.ts";
import { recordIfReadable } from "../../kernel/cluster/record.ts";
import type { Run } from "../../kernel/context/context.ts";
import { actualImage, mendImages } from "../../kernel/images/carry-over.ts";
import {
  SEED_TAKEN,
  type SharedLayers,
  sharedLayersOf,
  withSharedLayers,
} from "../../kernel/images/linked-var.ts";
import type { NodeHandle } from "../../kernel/node/handle.ts";
import { ensureSeed, isWhole, remakeSeed } from "./seeds.ts";

const CONTAINERD = "/var/lib/containerd/";
const SNAPSHOTTER_VARIABLE = "KIND_EXPERIMENTAL_CONTAINERD_SNAPSHOTTER";

/** The new nodes of one command share a record, and so ask once for each image. */
const seedsByRecord = new WeakMap<ClusterRecord, Map<string, Promise<SharedLayers | undefined>>>();

export async function withImageCache(
  run: Run,
  spec: ContainerSpec,
  record: ClusterRecord,
): Promise<ContainerSpec> {
  const obstacle = obstacleIn(spec, record);
  if (obstacle) {
    run.emit({ type: "warning", message: `Node "${spec.name}" does without the image cache: ${obstacle}.` });
    return spec;
  }
  const seeds = seedsByRecord.get(record) ?? new Map<string, Promise<SharedLayers | undefined>>();
  const seed = seeds.get(spec.image) ?? seedIfPossible(run, spec.image, record);
  seedsByRecord.set(record, seeds.set(spec.image, seed));
  const layers = await seed;
  return layers ? withSharedLayers(spec, layers, { isNew: true }) : spec;
}

/** The cache holds the layers of the overlayfs snapshotter, for containerd's usual folder. */
function obstacleIn({ env = {}, mounts = [] }: ContainerSpec, { config }: ClusterRecord): string | undefined {
  const { containerdConfigPatches, containerdConfigPatchesJSON6902 } = config.cluster;
  const patches = JSON.stringify([containerdConfigPatches, containerdConfigPatchesJSON6902]);
  const snapshotter = [env[SNAPSHOTTER_VARIABLE]].find(Boolean) ?? "overlayfs";
  if (snapshotter !== "overlayfs") return `its snapshotter is ${snapshotter}`;
  if (patches.includes("snapshotter")) return "a patch of containerd's config sets the snapshotter";
  const mounted = mounts.find(({ type, target }) => {
    const folder = target.replace(/\/*$/, "/");
    return type === "bind" && (folder.startsWith(CONTAINERD) || CONTAINERD.startsWith(folder));
  });
  return mounted && `${mounted.target} is mounted from the host`;
}

/** overlayfs does not work on every file system, such as an older ZFS. A node then picks another snapshotter. */
async function seedIfPossible(
  run: Run,
  nodeImage: string,
  { config }: ClusterRecord,
): Promise<SharedLayers | undefined> {
  try {
    return await ensureSeed(run, { nodeImage, sources: config.extensions.images ?? [] });
  } catch (error) {
    if (!hasCode(error, "COMMAND_FAILED")) throw error;
    run.emit({
      type: "warning",
      message: `The image cache could not be made, so each node unpacks its own layers: ${messageOf(error)}`,
    });
    return undefined;
  }
}

/** A new node that finds its seed damaged does without it. This spares later nodes the same. */
export async function remakeIfRefused(
  run: Run,
  nodes: readonly NodeHandle[],
  { config }: ClusterRecord,
): Promise<void> {
  for (const { layers, nodeImage, users } of await bySeed(run, nodes)) {
    const taken = await users[0]?.readFile(SEED_TAKEN, run).catch(ignoring("NOT_FOUND"));
    if (taken?.length !== 0) continue;
    const contents = { nodeImage, sources: config.extensions.images ?? [] };
    await run.optional("image-cache", (run) => remakeSeed(run, layers, contents));
  }
}

/** A layer's folder is named for its contents, so a node's links hold again once the cache has been made again. */
export async function remakeIfDamaged(run: Run, nodes: readonly NodeHandle[]): Promise<void> {
  for (const { layers, nodeImage, users } of await bySeed(run, nodes)) {
    if (await isWhole(run, layers, nodeImage)) continue;
    const sources = (await recordIfReadable(users, run))?.config.extensions.images ?? [];
    await remakeSeed(run, layers, { nodeImage, sources });
    // An image may have been built anew since, or removed from the engine.
    for (const { container } of users) await mendImages(run, container);
  }
}

interface SeedInUse {
  readonly layers: SharedLayers;
  readonly nodeImage: string;
  readonly users: NodeHandle[];
}

async function bySeed(run: Run, nodes: readonly NodeHandle[]): Promise<SeedInUse[]> {
  const seeds = new Map<string, SeedInUse>();
  for (const node of nodes) {
    const layers = sharedLayersOf(node.container.labels);
    if (!layers) continue;
    const inUse = seeds.get(layers.seed) ?? {
      layers,
      nodeImage: (await actualImage(run, node.container)) ?? node.image,
      users: [],
    };
    inUse.users.push(node);
    seeds.set(layers.seed, inUse);
  }
  return [...seeds.values()];
}
