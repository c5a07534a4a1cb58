import type { Cancel } from "../../../base/cancel.ts";
import { KindredError } from "../../../base/errors.ts";
import { lookupName, parseReference, withoutLocalhost } from "../../../base/image-reference.ts";
import { mapConcurrently } from "../../../base/concurrency.ts";
import { quote } from "../../../base/wording.ts";
import type { ClusterAccess, Node } from "../../../contract/cluster.ts";
import type { ImageInNodes } from "../../../contract/images.ts";
import type { LoadOptions } from "../../../contract/operations.ts";
import type { Scope } from "../../context/context.ts";
import { runPlan } from "../../run/plan.ts";
import { CTR } from "../../images/node-store.ts";
import { findTargets } from "./targets.ts";

/** As the kubelet sees it. */
export interface RuntimeImage {
  readonly id: string;
  readonly repoTags: readonly string[];
  readonly repoDigests: readonly string[];
  readonly size: string;
}

/** As short as `get images` prints it, or longer. */
const ID = /^(?:sha256:)?([a-f\d]{12,64})$/;

export async function listImages(cluster: ClusterAccess, options: LoadOptions): Promise<ImageInNodes[]> {
  const nodes = await findTargets(cluster, options);
  const listings = await mapConcurrently(nodes, (node, signal) => runtimeImages(node, { signal }), options);
  const found = new Map<string, ImageInNodes>();
  for (const [index, node] of nodes.entries()) {
    for (const { id, repoTags, repoDigests, size } of listings[index] ?? []) {
      for (const name of [repoTags, repoDigests].find((names) => names.length > 0) ?? [id]) {
        const key = `${name} ${id}`;
        found.set(key, {
          name,
          id,
          sizeBytes: Number(size),
          nodes: [...(found.get(key)?.nodes ?? []), node.name],
        });
      }
    }
  }
  return [...found.values()].sort((a, b) => a.name.localeCompare(b.name, "en"));
}

export async function deleteImages(
  cluster: ClusterAccess,
  scope: Scope,
  options: LoadOptions & { readonly references: readonly string[] },
): Promise<string[]> {
  const { references } = options;
  const invalid = references.find((text) => !parseReference(text));
  if (invalid !== undefined) {
    throw new KindredError("INVALID_IMAGE_REFERENCE", `${quote(invalid)} is not an image reference`, {
      remedy: 'Give a name or an ID from "kindred get images".',
    });
  }
  const deleted = new Set<string>();
  const deleteFrom = async (node: Node, signal: AbortSignal): Promise<void> => {
    const images = await runtimeImages(node, { signal });
    const names = images.flatMap((image) => namesToRemove(image, references));
    if (names.length > 0) await node.run({ argv: [...CTR, "images", "rm", "--sync", ...names] }, { signal });
    for (const text of references)
      if (images.some((image) => namesToRemove(image, [text]).length > 0)) deleted.add(text);
  };
  await runPlan({ command: "delete image", scope, cluster, options }, async ({ signal }) => {
    const nodes = await findTargets(cluster, { ...options, signal });
    return {
      steps: [{ id: "delete-images", run: (context) => mapConcurrently(nodes, deleteFrom, context) }],
    };
  });
  return references.filter((text) => deleted.has(text));
}

/** `crictl rmi` would take an image's other tags with it. */
export function namesToRemove(
  { id, repoTags, repoDigests }: RuntimeImage,
  references: readonly string[],
): string[] {
  const wanted = new Set(references.flatMap((text) => parseReference(text) ?? []).map(lookupName));
  // A load gives podman's `localhost/app` its short name too.
  const isWanted = (name: string): boolean => wanted.has(name) || wanted.has(withoutLocalhost(name) ?? name);
  const tags = repoTags.filter(isWanted);
  const goesWhole =
    references.some((text) => id.startsWith(`sha256:${ID.exec(text)?.[1] ?? "-"}`)) ||
    repoDigests.some(isWanted) ||
    (tags.length > 0 && tags.length === repoTags.length);
  return goesWhole ? [...repoTags, ...repoDigests, id] : tags;
}

async function runtimeImages(node: Node, options: Cancel): Promise<RuntimeImage[]> {
  const listing = await node.run({ argv: ["crictl", "images", "--output=json"] }, options);
  return (JSON.parse(listing) as { images: RuntimeImage[] }).images;
}
