// An engine takes seconds to copy an image's /var into a node's volume, and nearly all of it is containerd's packed
// layers. So the volume starts empty, and the node fills it with links to those, in the image or in shared layers.
import { posix } from "node:path";
import type { ContainerSpec, EngineInfo, Labels, Mount, VolumeMount } from "../../contract/provider/index.ts";
import type { Context } from "../context/context.ts";
import fillVar from "./scripts/fill-var.sh";

/** `VOLUME/SEED` on a node whose /var links to the layers in that volume. On the volume, its node image. */
export const SHARED_LAYERS_LABEL = "io.kindred.shared-layers.v1";
/** On such a node, its image as the config names it. An engine may report the name in another form. */
export const LAYERS_IMAGE_LABEL = "io.kindred.shared-layers.image.v1";
/** Links hold this path, so it must not change. */
export const SHARED_LAYERS = "/usr/local/lib/kindred/shared-layers";
/** In a node, this file is empty if the node was offered a seed that was not whole. */
export const SEED_TAKEN = "/var/lib/kindred-node/seed";

const SEED_VARIABLE = "KINDRED_CONTAINERD_SEED";
const KIND_ENTRYPOINT = "/usr/local/bin/entrypoint";

/** A volume of unpacked layers, and the folder in it that a new node's containerd starts from. */
export interface SharedLayers {
  readonly volume: string;
  readonly seed: string;
}

export function sharedLayersOf(labels: Labels): SharedLayers | undefined {
  const [volume, seed] = labels[SHARED_LAYERS_LABEL]?.split("/") ?? [];
  return volume && seed ? { volume, seed } : undefined;
}

export function sharedLayersMount({ volume }: Pick<SharedLayers, "volume">): VolumeMount {
  return { type: "volume", name: volume, target: SHARED_LAYERS, readOnly: true };
}

/** Only a node that `isNew` takes the seed. Any other has a containerd with a past. */
export function withSharedLayers(
  spec: ContainerSpec,
  layers: SharedLayers,
  { isNew }: { readonly isNew: boolean },
): ContainerSpec {
  return {
    ...spec,
    labels: {
      ...spec.labels,
      [SHARED_LAYERS_LABEL]: `${layers.volume}/${layers.seed}`,
      [LAYERS_IMAGE_LABEL]: spec.image,
    },
    mounts: [
      ...(spec.mounts ?? []),
      { ...sharedLayersMount(layers), labels: { [SHARED_LAYERS_LABEL]: spec.image } },
    ],
    env: { ...spec.env, ...(isNew && { [SEED_VARIABLE]: `${SHARED_LAYERS}/seeds/${layers.seed}` }) },
  };
}

/** Puts fill-var.sh before a node's entrypoint. Where that does not suit, it has the engine fill /var after all. */
export async function withVarFiller(
  context: Context,
  spec: ContainerSpec,
  engine: EngineInfo,
): Promise<ContainerSpec> {
  const { mounts = [] } = spec;
  const takesSeed = SEED_VARIABLE in (spec.env ?? {});
  if (!mounts.some(isEmptyVolume) && !takesSeed) return spec;
  const copied = {
    ...spec,
    mounts: mounts.map((mount) => (isEmptyVolume(mount) ? { ...mount, empty: undefined } : mount)),
  };

  // In a user namespace, the kernel may refuse to uncover what a mount hides.
  const engineSuits = engine.capabilities.leavesVolumesEmpty && !engine.rootless;
  if (!engineSuits && !takesSeed) return copied;
  const { settings } = (await context.provider.images.inspect(spec.image, context)) ?? {};
  if (!settings) return copied;
  const command = [...settings.entrypoint, ...settings.command];
  // Any other image may not even have bash.
  const mayLink = engineSuits && mounts.some(isEmptyVolume) && command.includes(KIND_ENTRYPOINT);
  if (!mayLink && !takesSeed) return copied;

  // A node that is made again may have links from before it got such a mount, so it runs the script all the same.
  // A CDI spec may add such a mount too.
  const staysEmpty = mayLink && !mounts.some(needsImageVar) && !spec.devices?.length;
  return { ...(staysEmpty ? spec : copied), argv: ["/bin/bash", "-c", fillVar, "fill-var", ...command] };
}

function isEmptyVolume(mount: Mount): boolean {
  return mount.type === "volume" && mount.empty === true;
}

/** The path of a mount in /var may lead through a link of the image, such as /var/run, before the script has run. */
function needsImageVar(mount: Mount): boolean {
  return !isEmptyVolume(mount) && posix.join("/", mount.target, "/").startsWith("/var/");
}
