// The commands that load, list and delete the images in nodes.
import type { Cancel } from "../../base/cancel.ts";
import { mapConcurrently } from "../../base/concurrency.ts";
import { KindredError } from "../../base/errors.ts";
import { lookupName, parseReference, withoutLocalhost } from "../../base/image-reference.ts";
import { quote } from "../../base/wording.ts";
import type { ClusterAccess, Node } from "../../contract/cluster.ts";
import type { ImageInNodes, LoadImagesOptions, LoadOptions } from "../../contract/operations.ts";
import type { Bytes } from "../../contract/provider/index.ts";
import type { Scope } from "../context/context.ts";
import { findImages } from "../images/engine-images.ts";
import { CTR } from "../images/node-store.ts";
import { requireReadable, sendArchive } from "../images/send-archive.ts";
import { sendImages } from "../images/send-images.ts";
import { chooseProvider } from "../plugins/providers.ts";
import { runOperation } from "../run/operation.ts";

export function loadImages(
  cluster: ClusterAccess,
  scope: Scope,
  options: LoadImagesOptions & { readonly references: readonly string[] },
): Promise<void> {
  const { from, references } = options;
  return runOperation({ command: "load", scope, cluster, options }, async (run) => {
    const engine =
      typeof from === "string"
        ? await chooseProvider({ name: from, env: scope.env, signal: run.signal, onEvent: run.emit })
        : (from ?? run.provider);
    const nodes = await findTargets(cluster, options, run).catch(async (error: unknown) => {
      // As in kind, a wrong image is named before a wrong cluster.
      await findImages(engine, references, run);
      throw error;
    });
    await sendImages(run, nodes, { engine, references });
  });
}

export async function loadImageArchive(
  cluster: ClusterAccess,
  scope: Scope,
  options: LoadOptions & { readonly archive: string | Uint8Array | Bytes },
): Promise<void> {
  const { archive } = options;
  if (typeof archive === "string") await requireReadable(archive);
  await runOperation({ command: "load", scope, cluster, options }, async (run) =>
    sendArchive(run, await findTargets(cluster, options, run), archive),
  );
}

/** An image as the kubelet sees it. */
export interface RuntimeImage {
  readonly id: string;
  readonly repoTags: readonly string[];
  readonly repoDigests: readonly string[];
  readonly size: string;
}

/** An ID, as short as `get images` prints it, or longer. */
const ID = /^(?:sha256:)?([a-f\d]{12,64})$/;

export async function listImages(cluster: ClusterAccess, options: LoadOptions): Promise<ImageInNodes[]> {
  const nodes = await findTargets(cluster, options, options);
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

/** Resolves with the references that some node had. */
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
  return runOperation({ command: "delete image", scope, cluster, options }, async (run) => {
    const listings = await run.map(await findTargets(cluster, options, run), async (node, run) => {
      const images = await runtimeImages(node, run);
      const names = images.flatMap((image) => namesToRemove(image, references));
      if (names.length > 0) await node.run({ argv: [...CTR, "images", "rm", "--sync", ...names] }, run);
      return images;
    });
    return references.filter((text) =>
      listings.flat().some((image) => namesToRemove(image, [text]).length > 0),
    );
  });
}

/** The image's names that the references mean. `crictl rmi` would take an image's other tags with it. */
export function namesToRemove(
  { id, repoTags, repoDigests }: RuntimeImage,
  references: readonly string[],
): string[] {
  const wanted = new Set(references.flatMap((text) => parseReference(text) ?? []).map(lookupName));
  // A load gives podman's `localhost/app` its short name too.
  const isWanted = (name: string): boolean => wanted.has(name) || wanted.has(withoutLocalhost(name) ?? name);
  const tags = repoTags.filter(isWanted);
  const losesAllNames =
    references.some((text) => id.startsWith(`sha256:${ID.exec(text)?.[1] ?? "-"}`)) ||
    repoDigests.some(isWanted) ||
    (tags.length > 0 && tags.length === repoTags.length);
  return losesAllNames ? [...repoTags, ...repoDigests, id] : tags;
}

async function runtimeImages(node: Node, options: Cancel): Promise<RuntimeImage[]> {
  const listing = await node.run({ argv: ["crictl", "images", "--output=json"] }, options);
  return (JSON.parse(listing) as { images: RuntimeImage[] }).images;
}

/** The named nodes, or else all. They must run. */
async function findTargets(
  access: ClusterAccess,
  { nodes: names = [] }: LoadOptions,
  { signal }: Cancel,
): Promise<readonly Node[]> {
  const cluster = access.name;
  const all = await access.internalNodes({ signal });
  const unknown = names.find((name) => !all.some((node) => node.name === name));
  if (unknown !== undefined) {
    throw new KindredError("NODE_NOT_FOUND", `unknown node: "${unknown}"`, {
      remedy: `Cluster "${cluster}" has these nodes: ${all.map(({ name }) => name).join(", ")}.`,
    });
  }
  const chosen = names.length > 0 ? all.filter(({ name }) => names.includes(name)) : all;
  const stopped = chosen.find(({ running }) => !running);
  if (stopped) {
    throw new KindredError("NOT_RUNNING", `Node "${stopped.name}" is not running`, {
      remedy: `Run "kindred start cluster --name ${cluster}", or choose other nodes with --nodes.`,
    });
  }
  return chosen;
}
