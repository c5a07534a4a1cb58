import { createHash } from "node:crypto";
import { setMaxListeners } from "node:events";
import type { Emit } from "../../base/events.ts";
import type { Bytes } from "../../contract/provider/index.ts";
import { ArchiveContents } from "./archive-contents.ts";
import { archiveFiles, type RegularFile } from "./archive-files.ts";
import { type ArchiveImage, archiveImages } from "./archive-images.ts";
import { type NamedVariant, NodeImport } from "./node-import.ts";
import { CTR, type NodeStore, SOURCE_LABEL, surveyStore } from "./node-store.ts";
import { digestOf, layerType } from "./oci.ts";
import { chooseVariant, warnIfForeign } from "./platforms.ts";
import type { Sent } from "./sent.ts";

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
  readonly signal: AbortSignal | undefined;
  readonly emit: Emit;
}

interface ImageOnNode extends Delivery, NamedVariant {}

/** Reads an archive once, at the pace of the slowest node, and passes each layer to the nodes that lack it. */
export async function transfer(job: Transfer): Promise<Sent[]> {
  job.signal?.throwIfAborted();
  const failure = new AbortController();
  const signal = AbortSignal.any([failure.signal, ...(job.signal ? [job.signal] : [])]);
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
          warnIfForeign(label, variant.platform, target.store.platform, job.emit);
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

/** A layer starts with a file name, which could begin with a bracket but hardly with one of these. */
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

/** containerd names an image before it unpacks it, and the kubelet would take that name for a whole image. */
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

/** Some engines identify an image by its index, which is not sent. */
async function recordSources(
  { node }: NodeStore,
  placements: readonly ImageOnNode[],
  signal: AbortSignal,
): Promise<void> {
  for (const { sourceId, variant } of placements) {
    const manifest = digestOf(variant.manifest);
    if (!sourceId || sourceId === manifest || sourceId === digestOf(variant.config)) continue;
    await node.run(
      { argv: [...CTR, "content", "label", manifest, `${SOURCE_LABEL}=${sourceId}`] },
      { signal },
    );
  }
}
