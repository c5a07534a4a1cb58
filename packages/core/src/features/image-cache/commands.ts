import { hasCode, KindredError } from "../../base/errors.ts";
import type { CallOptions } from "../../base/events.ts";
import { CLUSTER_LABEL, OWNER_LABEL } from "../../contract/names.ts";
import type { Provider } from "../../contract/provider/index.ts";
import { prunedAmong } from "../../kernel/cluster/notes.ts";
import type { Scope } from "../../kernel/context/context.ts";
import { SHARED_LAYERS_LABEL, sharedLayersOf } from "../../kernel/images/linked-var.ts";
import type { ImageCache } from "./types.ts";
import { cacheOfVolume, receiptsAmong, removeReceipts, volumeOfCache } from "./volumes.ts";

export async function listImageCaches(scope: Scope, options: CallOptions): Promise<ImageCache[]> {
  const provider = await scope.provider(options);
  // A node that is being made again has a note before it has a container, so the notes are read last.
  const containers = await provider.containers.list({ [CLUSTER_LABEL]: "" }, options);
  const volumes = await provider.volumes.list({}, options);
  const nodes = [...containers, ...prunedAmong(volumes, containers)];

  const caches = volumes.flatMap(({ name: volume, labels }): ImageCache[] => {
    const name = cacheOfVolume({ name: volume });
    if (name === undefined) return [];
    const receipts = receiptsAmong(volumes, volume);
    const users = nodes.filter((node) => sharedLayersOf(node.labels)?.volume === volume);
    return [
      {
        name,
        volume,
        nodeImage: labels[SHARED_LAYERS_LABEL],
        images: sortedSet(receipts.flatMap(({ images }) => images)),
        sizeBytes: receipts.length > 0 ? Math.max(...receipts.map(({ sizeBytes }) => sizeBytes)) : undefined,
        clusters: sortedSet(users.flatMap((node) => node.labels[CLUSTER_LABEL] ?? [])),
      },
    ];
  });
  return caches.sort((a, b) => a.name.localeCompare(b.name, "en"));
}

export async function deleteImageCache(scope: Scope, name: string, options: CallOptions): Promise<boolean> {
  const provider = await scope.provider(options);
  const cache = (await listImageCaches(scope, options)).find((each) => each.name === name);
  // The engine itself spares the volume of a stopped cluster, but knows nothing of a pruned one.
  if (cache && cache.clusters.length > 0) throw inUse(name, cache.clusters);
  if (cache) {
    await provider.volumes.remove(cache.volume, options).catch(async (error: unknown) => {
      if (!hasCode(error, "VOLUME_IN_USE")) throw error;
      const clusters = await clustersMounting(provider, cache.volume, options);
      throw clusters.length > 0 ? inUse(name, clusters) : error;
    });
  }
  await removeReceipts(provider, volumeOfCache(name), options);
  return cache !== undefined;
}

/** The clusters whose create is making the cache, or was killed while it did. */
async function clustersMounting(provider: Provider, volume: string, options: CallOptions): Promise<string[]> {
  const ids = (await provider.containers.list({ [OWNER_LABEL]: "" }, options)).map(({ id }) => id);
  const helpers = ids.length > 0 ? await provider.containers.inspect(ids, options) : [];
  const mounting = helpers.filter(({ volumes }) => volumes.some(({ name }) => name === volume));
  return sortedSet(mounting.flatMap(({ labels }) => labels[OWNER_LABEL] ?? []));
}

function inUse(name: string, clusters: readonly string[]): KindredError {
  const users = `cluster${clusters.length > 1 ? "s" : ""} ${clusters.map((each) => `"${each}"`).join(", ")}`;
  return new KindredError("VOLUME_IN_USE", `image cache "${name}" is used by ${users}`, {
    remedy: `Run \`kindred delete clusters ${clusters.join(" ")}\` first.`,
  });
}

function sortedSet(words: readonly string[]): string[] {
  return [...new Set(words)].sort();
}
