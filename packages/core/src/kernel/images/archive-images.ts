import { lookupName, parseReference } from "../../base/image-reference.ts";
import { cleanPath, invalidArchive } from "./archive-files.ts";
import * as oci from "./oci.ts";

/** An image in an archive. It has a variant for each platform whose manifest and config the archive holds. */
export interface ArchiveImage {
  /** As a node looks them up. */
  readonly names: readonly string[];
  /** Each digest by which an engine may identify it. */
  readonly ids: readonly string[];
  readonly variants: readonly Variant[];
}

export interface Variant {
  /** `linux/amd64` */
  readonly platform: string;
  readonly manifest: Buffer;
  readonly manifestType: string;
  readonly config: Buffer;
  /** The digests of the layers as they are stored, which the archive may lack. */
  readonly layers: readonly string[];
  /** The digests of the layers once uncompressed. */
  readonly diffIds: readonly string[];
}

/** An archive may describe its images in the OCI way, in docker's, or in both. */
export function archiveImages(contents: ArchiveContents): ArchiveImage[] {
  const index = oci.parseDocument(oci.indexSchema, contents.documentAt("index.json"));
  const listing = oci.parseDocument(oci.dockerManifestsSchema, contents.documentAt("manifest.json"));
  if (!index && !listing)
    throw invalidArchive("has neither an index.json nor a manifest.json that lists images");

  const indexed = (index?.manifests ?? [])
    .map((descriptor) => indexedImage(descriptor, contents))
    .filter(({ names, variants }) => names.length > 0 || variants.length > 0);
  const listed = (listing ?? []).flatMap(({ Config, RepoTags, Layers }): ArchiveImage[] => {
    const variant = listedVariant(contents.documentAt(Config), Layers ?? [], contents);
    const names = (RepoTags ?? []).flatMap(nodeNames);
    if (!variant) {
      if (indexed.length > 0) return [];
      throw invalidArchive(`lacks some files of ${names[0] ?? "an image"}`);
    }
    // The index keeps the original manifest, so the listing only adds what the index does not have.
    const id = oci.digestOf(variant.config);
    const same = indexed.find(({ ids }) => ids.includes(id));
    const extra = names.filter((name) => !indexed.some((image) => image.names.includes(name)));
    if (same) return extra.length > 0 ? [{ ...same, names: extra }] : [];
    return [{ names: extra, ids: [id], variants: [variant] }];
  });

  const images = [...indexed, ...listed];
  if (images.length === 0) throw invalidArchive("holds no images");
  const named = new Set(images.flatMap(({ names, ids }) => (names.length > 0 ? ids : [])));
  return images.filter(({ names, ids }) => names.length > 0 || !ids.some((id) => named.has(id)));
}

function indexedImage(root: oci.Descriptor, contents: ArchiveContents): ArchiveImage {
  const ids = new Set<string>();
  const variants: Variant[] = [];
  // A map's iterator also visits the entries that are added on the way, each digest once.
  const pending = new Map([[root.digest, root]]);
  for (const { digest, mediaType } of pending.values()) {
    const document = contents.document(digest);
    if (!document) continue;
    ids.add(digest);
    for (const child of oci.parseDocument(oci.indexSchema, document)?.manifests ?? []) {
      pending.set(child.digest, child);
    }
    const manifest = oci.parseDocument(oci.manifestSchema, document);
    const config = manifest && readConfig(contents.document(manifest.config.digest));
    if (!manifest || !config) continue;
    ids.add(manifest.config.digest);
    variants.push({
      ...config,
      manifest: document,
      manifestType: manifest.mediaType ?? mediaType ?? oci.MANIFEST_TYPE,
      layers: (manifest.layers ?? []).map((layer) => layer.digest),
    });
  }

  const ref = root.annotations?.[oci.REF_ANNOTATION];
  const name = root.annotations?.[oci.NAME_ANNOTATION] ?? (ref && /[/:]/.test(ref) ? ref : "");
  const reference = parseReference(name);
  const pinned = reference ? [lookupName({ ...reference, digest: root.digest })] : [];
  return { names: [...new Set([...nodeNames(name), ...pinned])], ids: [...ids], variants };
}

function listedVariant(
  document: Buffer | undefined,
  paths: readonly string[],
  contents: ArchiveContents,
): Variant | undefined {
  const config = readConfig(document);
  const layers = paths.flatMap((path) => contents.layerAt(path) ?? []);
  if (!config || layers.length < paths.length) return undefined;
  const manifest = {
    schemaVersion: 2,
    mediaType: oci.MANIFEST_TYPE,
    config: { mediaType: oci.CONFIG_TYPE, digest: oci.digestOf(config.config), size: config.config.length },
    layers,
  };
  return {
    ...config,
    manifest: Buffer.from(JSON.stringify(manifest)),
    manifestType: oci.MANIFEST_TYPE,
    layers: layers.map(({ digest }) => digest),
  };
}

function readConfig(
  config: Buffer | undefined,
): Pick<Variant, "platform" | "config" | "diffIds"> | undefined {
  const parsed = oci.parseDocument(oci.configSchema, config);
  // Attestations pose as images for the platform unknown/unknown.
  if (!config || !parsed || parsed.os === "unknown") return undefined;
  return { platform: `${parsed.os}/${parsed.architecture}`, config, diffIds: parsed.rootfs?.diff_ids ?? [] };
}

function nodeNames(text: string): string[] {
  const reference = parseReference(text);
  if (!reference) return [];
  const tagged = reference.tag && reference.digest ? [lookupName({ ...reference, digest: undefined })] : [];
  return [...tagged, lookupName(reference)];
}

/** Indexes, manifests and configs are held in memory. Real ones take a few kilobytes each. */
const MAX_DOCUMENT_BYTES = 32 * 2 ** 20;
const MAX_LINKS = 16;

/** What has been seen of an archive: its JSON documents whole, and of its layers only their descriptors. */
export class ArchiveContents {
  readonly #digests = new Map<string, string>();
  readonly #links = new Map<string, string>();
  readonly #documents = new Map<string, Buffer>();
  readonly #layers = new Map<string, oci.Descriptor>();
  #documentBytes = 0;

  async addDocument(path: string, content: AsyncIterable<Uint8Array>): Promise<void> {
    const chunks: Buffer[] = [];
    for await (const chunk of content) {
      this.#documentBytes += chunk.length;
      if (this.#documentBytes > MAX_DOCUMENT_BYTES) throw invalidArchive("holds over 32 MiB of JSON");
      // A copy, so that the much larger buffer behind the chunk can be freed.
      chunks.push(Buffer.from(chunk));
    }
    const document = Buffer.concat(chunks);
    const digest = oci.digestOf(document);
    this.#digests.set(path, digest);
    this.#documents.set(digest, document);
  }

  addLayer(path: string, layer: oci.Descriptor): void {
    this.#digests.set(path, layer.digest);
    this.#layers.set(layer.digest, layer);
  }

  addLink(path: string, target: string): void {
    this.#links.set(path, target);
  }

  document(digest: string): Buffer | undefined {
    return this.#documents.get(digest);
  }

  layer(digest: string): oci.Descriptor | undefined {
    return this.#layers.get(digest);
  }

  documentAt(path: string): Buffer | undefined {
    return this.document(this.#digestAt(path));
  }

  layerAt(path: string): oci.Descriptor | undefined {
    return this.layer(this.#digestAt(path));
  }

  #digestAt(path: string): string {
    let resolved = cleanPath(path);
    for (let hops = 0; hops < MAX_LINKS; hops++) resolved = this.#links.get(resolved) ?? resolved;
    return this.#digests.get(resolved) ?? "";
  }
}
