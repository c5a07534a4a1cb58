import type { Work } from "../../base/work.ts";
import type { Node } from "../../contract/cluster.ts";
import type { PlatformOption, Provider } from "../../contract/provider/index.ts";
import { type EngineImage, findImages, findInArchive } from "./engine-images.ts";
import { CTR, type NodeStore, surveyStores } from "./node-store.ts";
import { requireRunnable, warnIfForeign } from "./platforms.ts";
import { describeSent, type Sent, transfer } from "./transfer.ts";

/** Gives the nodes images of an engine. One that they all have is only tagged. */
export async function sendImages(
  work: Work,
  nodes: readonly Node[],
  { engine, references }: { readonly engine: Provider; readonly references: readonly string[] },
): Promise<void> {
  // A wrong image is named first, whichever fails sooner.
  const [found, surveyed] = await Promise.allSettled([
    findImages(engine, references, work),
    surveyStores(nodes, work),
  ]);
  if (found.status === "rejected") throw found.reason;
  if (surveyed.status === "rejected") throw surveyed.reason;
  const [images, stores] = [found.value, surveyed.value];

  for (const { label, os, architecture } of images) {
    for (const { platform } of stores) requireRunnable(label, `${os}/${architecture}`, platform);
  }
  const missing = images.filter((image) => stores.some((store) => !nameOnNode(image, store)));
  const present = images.filter((image) => !missing.includes(image));
  for (const image of present) await retag(work, image, stores);
  if (missing.length === 0) return;

  for (const { label, id } of missing)
    work.emit({ type: "info", message: `Loading image ${label} with ID "${id}" ...` });
  const lacking = stores.filter((store) =>
    missing.some((image) => !nameOnNode(image, store) || newNames(image, store).length > 0),
  );
  for (const sent of await transferFromEngine(work, lacking, { engine, images: missing }))
    work.emit({ type: "info", message: describeSent(sent) });
}

/** Has the engine save the images, and passes them on to the stores. */
export function transferFromEngine(
  work: Work,
  stores: readonly NodeStore[],
  {
    engine,
    images,
    platform,
  }: PlatformOption & { readonly engine: Provider; readonly images: EngineImage[] },
): Promise<Sent[]> {
  const references = images.map(({ reference }) => reference);
  return transfer(work, {
    stores,
    open: (signal) => engine.images.save(references, { signal, platform }),
    select: (saved) =>
      images.map((image) => ({
        label: image.label,
        names: image.nodeNames,
        image: findInArchive(image, saved),
        sourceId: image.id,
      })),
  });
}

/** Any name under which the node has this very image, ready to run. */
function nameOnNode({ id }: EngineImage, { images }: NodeStore): string | undefined {
  return [...images].find(([, { ids, unpacked }]) => unpacked && ids.has(id))?.[0];
}

function newNames({ id, nodeNames }: EngineImage, { images }: NodeStore): string[] {
  return nodeNames.filter((name) => !images.get(name)?.ids.has(id));
}

async function retag(work: Work, image: EngineImage, stores: readonly NodeStore[]): Promise<void> {
  const { label, id, os, architecture } = image;
  const lacking = stores.filter((store) => newNames(image, store).length > 0);
  await Promise.all(
    lacking.map((store) => {
      const names = [nameOnNode(image, store) ?? id, ...newNames(image, store)];
      return store.node.run({ argv: [...CTR, "images", "tag", "--force", ...names] }, work);
    }),
  );
  const outcome =
    lacking.length > 0
      ? "was already present under another name, and is now tagged"
      : "found to be already present";
  work.emit({ type: "info", message: `Image: ${label} with ID "${id}" ${outcome} on all nodes.` });
  for (const platform of new Set(stores.map((store) => store.platform))) {
    warnIfForeign(label, `${os}/${architecture}`, platform, work.emit);
  }
}
