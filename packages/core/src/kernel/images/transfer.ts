import { createHash } from "node:crypto";
import { setMaxListeners } from "node:events";
import { formatSize } from "../../base/sizes.ts";
import type { Work } from "../../base/work.ts";
import type { Bytes } from "../../contract/provider/index.ts";
import { ArchiveContents, type ArchiveImage, archiveImages } from "./archive-images.ts";
import { archiveFiles, type RegularFile } from "./archive-files.ts";
import { type NamedVariant, NodeImport } from "./node-import.ts";
import { CTR, type NodeStore, SOURCE_LABEL, surveyStore } from "./node-store.ts";
import { digestOf, layerType } from "./oci.ts";
import { chooseVariant, warnIfForeign } from "./platforms.ts";

/** An image of the archive, and what to call it on the nodes. */
export interface Delivery {
  /** Its name in messages. */
  readonly label: string;
  readonly names: readonly string[];
  readonly image: ArchiveImage;
  /** The ID by which a later load will look for it. */
  readonly sourceId?: string;
}

export interface Transfer {
  open(signal: AbortSignal): Bytes;
  readonly stores: readonly NodeStore[];
  /** Called once the whole archive has been read, since most list their images last. */
  select(images: readonly ArchiveImage[]): readonly Delivery[];
}

interface ImageOnNode extends Delivery, NamedVariant {}

/** Reads an archive once, at the pace of the slowest node, and passes each layer to the nodes that lack it. */
export async function transfer(work: Work, job: Transfer): Promise<Sent[]> {
  work.signal.throwIfAborted();
  const failure = new AbortController();
  const signal = AbortSignal.any([failure.signal, work.signal]);
  // Each node listens to it, and Node.js prints a warning beyond ten.
  setMaxListeners(Infinity, signal);
  const imports = job.stores.map((store) => new NodeImport(store, signal));
  const placed = new Map<NodeStore, readonly ImageOnNode[]>();

  const send = async (): Promise<void> => {
    const contents = await sendLayers(job.open(signal), imports, signal);
    const deliveries = job.select(archiveImages(contents));
    const plans = imports.map((target) => ({
      target,
      placements: place(deliveries, contents, target.store),
    }));
    signal.throwIfAborted();
    for (const { target, placements } of plans) {
      if (![...placed.keys()].some(({ platform }) => platform === target.store.platform)) {
        for (const { label, variant } of placements)
          warnIfForeign(label, variant.platform, target.store.platform, work.emit);
      }
      placed.set(target.store, placements);
      target.finish(placements);
    }
  };
  // The first failure ends the rest. The source is not waited for then, since a pipe may never answer.
  const fail = (error: unknown): void => failure.abort(error);
  send().catch(fail);
  await Promise.all(imports.map(({ done }) => done.catch(fail)));

  if (signal.aborted) {
    await Promise.allSettled([...placed].map(([store, placements]) => removeLeftovers(store, placements)));
    throw signal.reason;
  }
  await Promise.all([...placed].map(([store, placements]) => recordSources(store, placements, signal)));
  return imports.map(({ store, sent }) => ({ node: store.node.name, ...sent }));
}

function place(deliveries: readonly Delivery[], contents: ArchiveContents, store: NodeStore): ImageOnNode[] {
  return deliveries.map((delivery) => {
    const variant = chooseVariant(delivery.label, delivery.image.variants, contents, store);
    // A node finds an image by its ID too, so that is the one name that cannot mislead.
    return {
      ...delivery,
      variant,
      names: delivery.names.length > 0 ? delivery.names : [digestOf(variant.config)],
    };
  });
}

async function sendLayers(
  archive: Bytes,
  imports: readonly NodeImport[],
  signal: AbortSignal,
): Promise<ArchiveContents> {
  const contents = new ArchiveContents();
  for await (const file of archiveFiles(archive)) {
    if ("target" in file) contents.addLink(file.path, file.target);
    else if (isDocument(file)) await contents.addDocument(file.path, file.content);
    else {
      const digest = await sendLayer(file, imports, signal);
      contents.addLayer(file.path, { mediaType: layerType(file.head), digest, size: file.size });
    }
  }
  return contents;
}

/** Tells JSON from a layer, whose first file name may begin with a bracket but hardly as JSON does. */
function isDocument({ head, path }: RegularFile): boolean {
  return /^\s*(\{\s*("|\}|$)|\[\s*(\{|\]|$))/.test(head.toString("latin1")) || /(^|\/)VERSION$/.test(path);
}

async function sendLayer(
  file: RegularFile,
  imports: readonly NodeImport[],
  signal: AbortSignal,
): Promise<string> {
  const [, certain, likely] = /^blobs\/sha256\/([a-f\d]{64})$|^([a-f\d]{64})\.t[\w.]+$/.exec(file.path) ?? [];
  const named = (certain ?? likely) && `sha256:${certain ?? likely}`;
  const lacking = imports.filter(({ store }) => !named || !store.blobs.has(named));
  // Only the OCI layout promises that a file is named for its digest. A node that has that blob confirms it.
  const known = certain || lacking.length < imports.length ? named : undefined;
  const hash = createHash("sha256");
  const sinks = lacking.map((target) => target.beginLayer(file.size, known));
  for await (const chunk of file.content) {
    signal.throwIfAborted();
    const waits = sinks.flatMap((sink) => sink.write(chunk) ?? []);
    if (!known) hash.update(chunk);
    for (const wait of waits) await wait;
  }
  for (const sink of sinks) sink.end();
  return known ?? `sha256:${hash.digest("hex")}`;
}

/** Removes the names of images that were not unpacked. The kubelet would take them for complete images. */
async function removeLeftovers(before: NodeStore, placements: readonly ImageOnNode[]): Promise<void> {
  const signal = AbortSignal.timeout(20_000);
  const { images } = await surveyStore(before.node, { signal });
  const targets = new Set(placements.map(({ variant }) => digestOf(variant.manifest)));
  const broken = [...images]
    .filter(
      ([name, { target, unpacked }]) =>
        targets.has(target) && !unpacked && before.images.get(name)?.target !== target,
    )
    .map(([name]) => name);
  if (broken.length > 0) await before.node.run({ argv: [...CTR, "images", "rm", ...broken] }, { signal });
}

/** Labels images with their IDs in the engine, which may be those of an index that is not sent. */
async function recordSources(
  { node, staysPacked }: NodeStore,
  placements: readonly ImageOnNode[],
  signal: AbortSignal,
): Promise<void> {
  if (staysPacked) return;
  for (const { sourceId, variant } of placements) {
    const manifest = digestOf(variant.manifest);
    if (!sourceId || sourceId === manifest || sourceId === digestOf(variant.config)) continue;
    await node.run(
      { argv: [...CTR, "content", "label", manifest, `${SOURCE_LABEL}=${sourceId}`] },
      { signal },
    );
  }
}

/** What one node lacked. */
export interface Sent {
  readonly node: string;
  readonly layers: number;
  readonly bytes: number;
}

export function describeSent({ node, layers, bytes }: Sent): string {
  if (layers === 0) return `Sent no layers to node "${node}", which had them all`;
  return `Sent ${layers} layer${layers === 1 ? "" : "s"} (${formatSize(bytes)}) to node "${node}"`;
}
