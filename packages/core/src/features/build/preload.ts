import { KindredError } from "../../base/errors.ts";
import type { StepContext } from "../../base/steps/runner.ts";
import type { Node } from "../../contract/cluster.ts";
import type { PlatformOption, Provider } from "../../contract/provider/index.ts";
import { findImages, findInArchive } from "../../kernel/images/engine-images.ts";
import { CTR } from "../../kernel/images/node-store.ts";
import { sendArchiveTo } from "../../kernel/images/send-archive.ts";
import { transfer } from "../../kernel/images/transfer.ts";
import { pullAnew } from "../../kernel/images/pull.ts";
import { isArchivePath } from "../../plan/image-sources.ts";
import { storeOf } from "./workshop.ts";

export interface Target extends PlatformOption {
  readonly provider: Provider;
  readonly arch: string;
}

/**
 * Has the engine pull an image, unless it has it for the architecture. An image of the user's is never pulled
 * over, since it may exist nowhere else.
 */
export async function ensureForTarget(
  { provider, arch, platform }: Target,
  { image, isUsers }: { readonly image: string; readonly isUsers: boolean },
  { signal, progress }: StepContext,
): Promise<void> {
  const found = await provider.images.inspect(image, { signal });
  if (found?.architecture === arch || found?.architecture === "wasm") return;
  if (!found || !isUsers) return pullAnew(provider, image, { signal, platform, onProgress: progress });
  throw new KindredError(
    "WRONG_PLATFORM",
    `image "${image}" is for ${found.architecture}, but the node image is to be for ${arch}`,
    {
      remedy: `Build or pull it with --platform linux/${arch}.`,
    },
  );
}

/** Copies archives, and images that the engine has, into the workshop. */
export async function preload(
  workshop: Node,
  { provider, platform, sources }: Target & { readonly sources: readonly string[] },
  context: StepContext,
): Promise<void> {
  const { signal, emit } = context;
  const images = await findImages(
    provider,
    sources.filter((source) => !isArchivePath(source)),
    { signal },
  );
  if (images.length > 0) {
    await transfer({
      stores: [await storeOf(workshop, context)],
      open: (signal) =>
        provider.images.save(
          images.map(({ reference }) => reference),
          { signal, platform },
        ),
      select: (saved) =>
        images.map((image) => ({
          label: image.label,
          names: image.nodeNames,
          image: findInArchive(image, saved),
        })),
      signal,
      emit,
    });
  }
  for (const path of sources.filter(isArchivePath))
    await sendArchiveTo([await storeOf(workshop, context)], path, context);
}

/** Neither the kubelet nor `crictl rmi --prune` then removes an image that no registry may have. */
export async function pinImages(workshop: Node, context: StepContext): Promise<void> {
  const pin = `for name in $("$@" list --quiet); do "$@" label "$name" io.cri-containerd.pinned=pinned || exit; done`;
  await workshop.run({ argv: ["sh", "-c", pin, "sh", ...CTR, "images"] }, context);
}
