import type { Cancel } from "../../base/cancel.ts";
import type { Emit, Reporting } from "../../base/events.ts";
import type { Node } from "../../contract/cluster.ts";
import type { Provider } from "../../contract/provider/index.ts";
import { type EngineImage, findImages, findInArchive } from "./engine-images.ts";
import { CTR, type NodeStore, surveyStores } from "./node-store.ts";
import { requireRunnable, warnIfForeign } from "./platforms.ts";
import { describeSent } from "./sent.ts";
import { transfer } from "./transfer.ts";

export async function sendImages(
  nodes: readonly Node[],
  { engine, references }: { readonly engine: Provider; readonly references: readonly string[] },
  { signal, emit }: Reporting,
): Promise<void> {
  const [found, surveyed] = await Promise.allSettled([
    findImages(engine, references, { signal }),
    surveyStores(nodes, { signal }),
  ]);
  if (found.status === "rejected") throw found.reason;
  if (surveyed.status === "rejected") throw surveyed.reason;
  const [images, stores] = [found.value, surveyed.value];

  for (const { label, os, architecture } of images) {
    for (const { platform } of stores) requireRunnable(label, `${os}/${architecture}`, platform);
  }
  const missing = images.filter((image) => stores.some((store) => !nameOnNode(image, store)));
  const present = images.filter((image) => !missing.includes(image));
  for (const image of present) await retag(image, stores, emit, { signal });
  if (missing.length === 0) return;

  for (const { label, id } of missing)
    emit({ type: "info", message: `Loading image ${label} with ID "${id}" ...` });
  const sent = await transfer({
    open: (signal) =>
      engine.images.save(
        missing.map(({ reference }) => reference),
        { signal },
      ),
    stores: stores.filter((store) =>
      missing.some((image) => !nameOnNode(image, store) || newNames(image, store).length > 0),
    ),
    select: (saved) =>
      missing.map((image) => ({
        label: image.label,
        names: image.nodeNames,
        image: findInArchive(image, saved),
        sourceId: image.id,
      })),
    signal,
    emit,
  });
  for (const each of sent) emit({ type: "info", message: describeSent(each) });
}

/** Any name under which the node has this very image, ready to run. */
function nameOnNode({ id }: EngineImage, { images }: NodeStore): string | undefined {
  return [...images].find(([, { ids, unpacked }]) => unpacked && ids.has(id))?.[0];
}

function newNames({ id, nodeNames }: EngineImage, { images }: NodeStore): string[] {
  return nodeNames.filter((name) => !images.get(name)?.ids.has(id));
}

async function retag(
  image: EngineImage,
  stores: readonly NodeStore[],
  emit: Emit,
  options: Cancel,
): Promise<void> {
  const { label, id, os, architecture } = image;
  const lacking = stores.filter((store) => newNames(image, store).length > 0);
  await Promise.all(
    lacking.map((store) => {
      const argv = [
        ...CTR,
        "images",
        "tag",
        "--force",
        nameOnNode(image, store) ?? id,
        ...newNames(image, store),
      ];
      return store.node.run({ argv }, options);
    }),
  );
  const outcome =
    lacking.length > 0
      ? "was already present under another name, and is now tagged"
      : "found to be already present";
  emit({ type: "info", message: `Image: ${label} with ID "${id}" ${outcome} on all nodes.` });
  for (const platform of new Set(stores.map((store) => store.platform))) {
    warnIfForeign(label, `${os}/${architecture}`, platform, emit);
  }
}
