// A node's /var may link to blobs of its image and to shared layers. This keeps its images whole when it is made again.
import type { Container, ContainerSpec, Mount } from "../../contract/provider/index.ts";
import { type Note, noteOf } from "../cluster/notes.ts";
import type { Context, Run } from "../context/context.ts";
import type { NodeHandle } from "../node/handle.ts";
import { withBareContainerd, withHelperContainer } from "./helper-container.ts";
import {
  LAYERS_IMAGE_LABEL,
  SHARED_LAYERS_LABEL,
  sharedLayersMount,
  sharedLayersOf,
  withSharedLayers,
} from "./linked-var.ts";
import mendStore from "./scripts/mend-store.sh";
import ownLayers from "./scripts/own-layers.sh";

const VOLUME = "/mnt/var";
const CONTAINERD = `${VOLUME}/lib/containerd`;

/** A successor mounts the shared layers that the former node did, unless it moves to an image of another name. */
export function withLayersOf(spec: ContainerSpec, former: Note): ContainerSpec {
  const layers = sharedLayersOf(former.labels);
  return layers && spec.image === former.labels[LAYERS_IMAGE_LABEL]
    ? withSharedLayers(spec, layers, { isNew: false })
    : spec;
}

/**
 * For a successor that has a copy of the former node's /var, and has not started yet. If its image is another, its
 * containerd gains that image's preloaded images, and keeps its own with no need of the former image.
 */
export async function carryImagesOver(run: Run, former: Note, successor: Container): Promise<void> {
  const hasSameFiles = !former.imageId || !successor.imageId || former.imageId === successor.imageId;
  const hasSameLayers = former.labels[SHARED_LAYERS_LABEL] === successor.labels[SHARED_LAYERS_LABEL];
  if (former.image === successor.image && hasSameFiles && hasSameLayers) return;

  const mounts = mountsFor(successor, former);
  const scope = sharedLayersOf(successor.labels) ? "image" : "all";
  const copyLinked = (helper: NodeHandle): Promise<string> =>
    helper.run({ argv: ["bash", "-c", ownLayers, "own-layers", CONTAINERD, scope] }, run);
  await withHelperContainer(run, { image: successor.image, mounts }, async (helper) => {
    const lacksBlobs = (await copyLinked(helper)) !== "";
    const image = lacksBlobs ? await actualImage(run, former) : undefined;
    if (image) await withHelperContainer(run, { image, mounts }, copyLinked);
    await mend(run, helper, successor);
  });
}

/** For a stopped node whose shared layers have been made again, and may lack some that it had. */
export async function mendImages(run: Run, node: Container): Promise<void> {
  const spec = { image: (await actualImage(run, node)) ?? node.image, mounts: mountsFor(node, node) };
  await withHelperContainer(run, spec, (helper) => mend(run, helper, node));
}

/** The image that a container was made from, if the engine still has it. Its name may be another's by now. */
export async function actualImage(
  context: Context,
  { image, imageId = image }: Pick<Container, "image" | "imageId">,
): Promise<string | undefined> {
  return (await context.provider.images.inspect(imageId, context)) && imageId;
}

async function mend(run: Run, helper: NodeHandle, { name }: Container): Promise<void> {
  const output = await helper.run({ argv: withBareContainerd(mendStore, "mend-store", CONTAINERD) }, run);
  const lost = output.split("\n").filter(Boolean);
  if (lost.length === 0) return;
  run.emit({
    type: "warning",
    message: `Node "${name}" no longer has ${lost.join(", ")}. Layers were in a node image or an image cache that has been removed.`,
    remedy: "The node pulls what its pods need. Load any other image again.",
  });
}

function mountsFor(node: Container, { labels }: Pick<Note, "labels">): Mount[] {
  const layers = sharedLayersOf(labels);
  const data: Mount = { type: "volume", name: noteOf("", node).volume, target: VOLUME };
  return layers ? [data, sharedLayersMount(layers)] : [data];
}
