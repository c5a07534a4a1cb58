import { cleanPath, invalidArchive } from "./archive-files.ts";
import { type Descriptor, digestOf } from "./oci.ts";

/** Indexes, manifests and configs are held in memory. Real ones take a few kilobytes each. */
const MAX_DOCUMENT_BYTES = 32 * 2 ** 20;
const MAX_LINKS = 16;

/** What has been seen of an archive: its JSON documents whole, and of its layers only their descriptors. */
export class ArchiveContents {
  readonly #digests = new Map<string, string>();
  readonly #links = new Map<string, string>();
  readonly #documents = new Map<string, Buffer>();
  readonly #layers = new Map<string, Descriptor>();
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
    const digest = digestOf(document);
    this.#digests.set(path, digest);
    this.#documents.set(digest, document);
  }

  addLayer(path: string, layer: Descriptor): void {
    this.#digests.set(path, layer.digest);
    this.#layers.set(layer.digest, layer);
  }

  addLink(path: string, target: string): void {
    this.#links.set(path, target);
  }

  document(digest: string): Buffer | undefined {
    return this.#documents.get(digest);
  }

  layer(digest: string): Descriptor | undefined {
    return this.#layers.get(digest);
  }

  documentAt(path: string): Buffer | undefined {
    return this.document(this.#digestAt(path));
  }

  layerAt(path: string): Descriptor | undefined {
    return this.layer(this.#digestAt(path));
  }

  #digestAt(path: string): string {
    let resolved = cleanPath(path);
    for (let hops = 0; hops < MAX_LINKS; hops++) resolved = this.#links.get(resolved) ?? resolved;
    return this.#digests.get(resolved) ?? "";
  }
}
