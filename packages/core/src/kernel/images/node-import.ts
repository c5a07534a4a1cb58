import { randomUUID } from "node:crypto";
import { pack } from "tar-stream";
import { KindredError } from "../../base/errors.ts";
import type { Bytes } from "../../contract/provider/index.ts";
import type { Variant } from "./archive-images.ts";
import { CTR, type NodeStore } from "./node-store.ts";
import { blobPath, digestOf, NAME_ANNOTATION } from "./oci.ts";

export interface NamedVariant {
  readonly names: readonly string[];
  readonly variant: Variant;
}

export interface LayerSink {
  /** Gives a promise to wait for when the node cannot take more. */
  write(chunk: Uint8Array): Promise<void> | undefined;
  end(): void;
}

/**
 * An OCI archive on its way into one node's containerd. The index comes last, so a transfer that breaks
 * off names no image. Each name points straight at one platform's manifest: containerd then neither looks
 * for other platforms nor refuses a foreign one.
 */
export class NodeImport {
  readonly store: NodeStore;
  /** Resolves once the images are unpacked. */
  readonly done: Promise<void>;
  readonly sent = { layers: 0, bytes: 0 };
  readonly #archive = pack();
  #finished = false;

  constructor(store: NodeStore, signal: AbortSignal) {
    this.store = store;
    // Whoever is writing or reading at the time reports the failure.
    this.#archive.on("error", () => undefined);
    this.done = this.#run(signal);
  }

  beginLayer(size: number, digest: string | undefined): LayerSink {
    this.sent.layers += 1;
    this.sent.bytes += size;
    // containerd resumes a broken upload by its name, so a name must never stand for two contents.
    const entry = this.#archive.entry({ name: digest ? blobPath(digest) : `layers/${randomUUID()}`, size });
    let resume = (): void => undefined;
    for (const event of ["drain", "close", "error"] as const) entry.on(event, () => resume());
    return {
      write: (chunk) =>
        entry.destroyed || entry.write(chunk)
          ? undefined
          : new Promise<void>((resolve) => (resume = resolve)),
      end: () => entry.end(undefined),
    };
  }

  finish(images: readonly NamedVariant[]): void {
    const documents = new Map<string, Buffer>();
    const manifests = images.flatMap(({ names, variant: { manifest, manifestType, config } }) => {
      const digest = digestOf(manifest);
      documents.set(blobPath(digestOf(config)), config).set(blobPath(digest), manifest);
      const descriptor = { mediaType: manifestType, digest, size: manifest.length };
      return names.map((name) => ({ ...descriptor, annotations: { [NAME_ANNOTATION]: name } }));
    });
    for (const [name, content] of documents) this.#archive.entry({ name }, content);
    this.#archive.entry({ name: "oci-layout" }, JSON.stringify({ imageLayoutVersion: "1.0.0" }));
    this.#archive.entry({ name: "index.json" }, JSON.stringify({ schemaVersion: 2, manifests }));
    this.#archive.finalize();
    this.#finished = true;
  }

  async #run(signal: AbortSignal): Promise<void> {
    const { node, snapshotter, importsLocally, staysPacked } = this.store;
    // The transfer service is slower, and skips unpacking for a snapshotter that it was not set up for.
    const argv = [
      ...CTR,
      "images",
      "import",
      ...(importsLocally ? ["--local"] : []),
      staysPacked ? "--no-unpack" : `--snapshotter=${snapshotter}`,
      "-",
    ];
    try {
      const { exitCode, stderr } = await node.exec({ argv, stdin: this.#archive as Bytes }, { signal });
      if (exitCode === 0 && this.#finished) return;
      const reason = stderr.trim().split("\n").at(-1) ?? "";
      throw new KindredError(
        "IMAGE_LOAD_FAILED",
        `Node "${node.name}" could not import the image: ${reason}`,
        {
          remedy: reason.includes("no space left")
            ? "Free some of the engine's disk space, and load the image again."
            : 'Check that the image is not damaged, and run "kindred doctor".',
        },
      );
    } finally {
      this.#archive.destroy();
    }
  }
}
