// containerd keeps each layer of an image twice: packed, and unpacked into a directory. The second is nearly all
// that a node writes, so a snapshot leaves it out, and a restore unpacks it again.
import type { Cancel } from "../../../base/cancel.ts";
import type { Node } from "../../../contract/cluster.ts";
import type { Listing } from "./changes.ts";
import findLayers from "./scripts/find-layers.sh";
import fillLayers from "./scripts/restore-layers.sh";

/** It travels in the node's archive. Each line names a directory, and the blob that fills it. */
const LAYER_LIST = "/var/lib/containerd/kindred-layers";

/** Runs `pack` with the directories that a restore can fill again. The node must be paused. */
export async function withLayerList<T>(
  node: Node,
  pack: (directories: ReadonlySet<string>) => Promise<T>,
  options: Cancel,
): Promise<T> {
  const list = await node.run({ argv: ["bash", "-c", findLayers, "find-layers", "/var/lib"] }, options);
  const result = await pack(new Set(list.match(/^\S+/gm)));
  await node.run({ argv: ["rm", "-f", LAYER_LIST] }, options);
  return result;
}

/** Call it once the node's archive is unpacked. */
export async function restoreLayers(node: Node, options: Cancel): Promise<void> {
  await node.run({ argv: ["sh", "-c", fillLayers, "restore-layers", LAYER_LIST] }, options);
}

/** Directories are kept, since a layer need not list its own. */
export function withoutLayers(
  paths: readonly string[],
  listing: Listing,
  directories: ReadonlySet<string>,
): string[] {
  const isInLayer = (path: string): boolean =>
    directories.has(/^.*?\/snapshots\/\d+\/fs(?=\/)/.exec(path)?.[0] ?? "");
  return paths.filter((path) => !isInLayer(path) || listing.get(path)?.[0] === "d");
}
