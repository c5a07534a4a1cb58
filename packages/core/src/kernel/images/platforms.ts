import { KindredError } from "../../base/errors.ts";
import type { Emit } from "../../base/events.ts";
import type { ArchiveContents, Variant } from "./archive-images.ts";
import { invalidArchive } from "./archive-files.ts";
import type { NodeStore } from "./node-store.ts";

/** Among the variants whose layers are all at hand: the node's own, or failing that any that may run. */
export function chooseVariant(
  label: string,
  variants: readonly Variant[],
  contents: ArchiveContents,
  store: NodeStore,
): Variant {
  const complete = variants.filter(({ layers }) =>
    layers.every((digest) => contents.layer(digest) ?? store.blobs.has(digest)),
  );
  const chosen =
    complete.find(({ platform }) => platform === store.platform) ??
    complete.find(({ platform }) => platform.startsWith("linux/")) ??
    complete.find(({ platform }) => isWasm(platform)) ??
    complete[0];
  if (!chosen) throw invalidArchive(`lacks some files of ${label} for ${store.platform}`);
  requireRunnable(label, chosen.platform, store.platform);
  return chosen;
}

/** Any node runs WebAssembly, given a containerd shim for it. */
function isWasm(platform: string): boolean {
  return /^wasi|\/wasm/.test(platform);
}

/** containerd takes an image that names no operating system to be for its own. */
export function requireRunnable(label: string, platform: string, nodePlatform: string): void {
  if (/^(linux)?\//.test(platform) || isWasm(platform)) return;
  const message = `Image ${label} is for ${platform}, but the nodes are ${nodePlatform}`;
  throw new KindredError("WRONG_PLATFORM", message, {
    remedy: `Build or pull it with --platform ${nodePlatform}.`,
  });
}

/** An image for another platform is loaded all the same, since many engines run it under emulation. */
export function warnIfForeign(label: string, platform: string, nodePlatform: string, emit: Emit): void {
  if (nodePlatform.endsWith(platform) || isWasm(platform)) return;
  emit({
    type: "warning",
    message: `Image ${label} is for ${platform}, but the nodes are ${nodePlatform}: it runs only under emulation`,
    remedy: `If its pods fail with "exec format error", build or pull it with --platform ${nodePlatform}.`,
  });
}
