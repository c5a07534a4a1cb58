import type { Cancel } from "../../base/cancel.ts";
import { KindredError } from "../../base/errors.ts";
import { lookupName, parseReference, parseReferences } from "../../base/image-reference.ts";
import type { Image, Provider } from "../../contract/provider/index.ts";
import type { ArchiveImage } from "./archive-images.ts";

/** An image in an engine's store that the user asked for. */
export interface EngineImage extends Image {
  /** As the user wrote it, in quotes. */
  readonly label: string;
  /** What to ask the engine for. */
  readonly reference: string;
  /** What pods will find it by. */
  readonly nodeNames: readonly string[];
}

/** Two references to one image give one result, with the names of both. */
export async function findImages(
  engine: Provider,
  references: readonly string[],
  options: Cancel,
): Promise<EngineImage[]> {
  const found = await Promise.all([...new Set(references)].map((text) => findImage(engine, text, options)));
  const byId = new Map<string, EngineImage>();
  for (const image of found) {
    const first = byId.get(image.id) ?? image;
    byId.set(image.id, { ...first, nodeNames: [...new Set([...first.nodeNames, ...image.nodeNames])] });
  }
  return [...byId.values()];
}

async function findImage(engine: Provider, text: string, options: Cancel): Promise<EngineImage> {
  const label = JSON.stringify(text);
  const typed = parseReference(text);
  if (!typed) {
    throw new KindredError("INVALID_IMAGE_REFERENCE", `${label} is not an image reference`, {
      remedy: 'Give a name such as "app:dev", in lower case. For a file, use "load image-archive".',
    });
  }
  const image = await engine.images.inspect(text, options);
  if (!image) {
    throw new KindredError("IMAGE_NOT_FOUND", `image: ${label} not present locally`, {
      remedy: `Build or pull it with ${engine.name}, or name the engine that has it with --from.`,
    });
  }

  const stored = parseReferences(image.names);
  const isId = image.id.startsWith(text.startsWith("sha256:") ? text : `sha256:${text}`);
  const name = lookupName(typed);
  if (isId && !stored.some((reference) => lookupName(reference) === name)) {
    return { ...image, label, reference: image.names[0] ?? text, nodeNames: stored.map(lookupName) };
  }
  // An engine may complete a short name in its own way, as with `localhost/app`. Pods can use either.
  const path = typed.repository.replace(/^docker\.io\/(library\/)?/, "/");
  const tag = typed.tag ?? (typed.digest ? undefined : "latest");
  const aliases = stored
    .filter(({ repository }) => repository === typed.repository || repository.endsWith(path))
    .filter((reference) => reference.digest !== undefined || reference.tag === tag);
  // Without a tag, an engine would save every one.
  const reference = typed.tag === undefined && tag !== undefined ? `${text}:${tag}` : text;
  return { ...image, label, reference, nodeNames: [...new Set([name, ...aliases.map(lookupName)])] };
}

/** An engine may rewrite an image as it saves it, so that only its names or its layers stay the same. */
export function findInArchive(wanted: EngineImage, images: readonly ArchiveImage[]): ArchiveImage {
  const sameLayers = images.filter(({ variants }) =>
    variants.some(({ diffIds }) => diffIds.join() === wanted.layers.join()),
  );
  const image =
    images.find(({ ids }) => ids.includes(wanted.id)) ??
    sameLayers.find(({ names }) => names.some((name) => wanted.nodeNames.includes(name))) ??
    sameLayers.find(({ ids }) => sameLayers.every((other) => other.ids.join() === ids.join()));
  if (image) return image;
  const message = `The engine did not export image ${wanted.label} (${wanted.id})`;
  throw new KindredError("IMAGE_LOAD_FAILED", message, { remedy: "If it was being rebuilt, load it again." });
}
