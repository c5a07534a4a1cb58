import { KindredError } from "../../base/errors.ts";
import type { Emit } from "../../base/events.ts";
import type { ArchiveContents } from "./archive-contents.ts";
import { invalidArchive } from "./archive-files.ts";
import type { Variant } from "./archive-images.ts";
import type { NodeStore } from "./node-store.ts";

/** Among the variants whose layers are all at hand: the node's own, or failing that any other for Linux. */
export function chooseVariant(
  label: string,
  variants: readonly Variant[],
  contents: ArchiveContents,
  store: NodeStore,
): Variant {
  const whole = variants.filter(({ layers }) =>
    layers.every((digest) => contents.layer(digest) ?? store.blobs.has(digest)),
  );
  const chosen =
    whole.find(({ platform }) => platform === store.platform) ??
    whole.find(({ platform }) => platform.startsWith("linux/")) ??
    whole[0];
  if (!chosen) throw invalidArchive(`lacks some files of ${label} for ${store.platform}`);
  requireLinux(label, chosen.platform, store.platform);
  return chosen;
}

export function requireLinux(label: string, platform: string, nodePlatform: string): void {
  if (platform.startsWith("linux/")) return;
  throw new KindredError(
    "WRONG_PLATFORM",
    `Image ${label} is for ${platform}, but the nodes are ${nodePlatform}`,
    {
      remedy: `Build or pull it with --platform ${nodePlatform}.`,
    },
  );
}

/** Such an image is loaded all the same, since many engines run it under emulation. */
export function warnIfForeign(label: string, platform: string, nodePlatform: string, emit: Emit): void {
  if (platform === nodePlatform) return;
  emit({
    type: "warning",
    message: `Image ${label} is for ${platform}, but the nodes are ${nodePlatform}: it runs only under emulation`,
    remedy: `If its pods fail with "exec format error", build or pull it with --platform ${nodePlatform}.`,
  });
}
