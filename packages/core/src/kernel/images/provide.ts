import { lookupName, parseReferences } from "../../base/image-reference.ts";
import { Work } from "../../base/work.ts";
import type { Node } from "../../contract/cluster.ts";
import type { Provider } from "../../contract/provider/index.ts";
import { isArchivePath } from "../../plan/image-sources.ts";
import { surveyStores } from "./node-store.ts";
import { pullAnew } from "./pull.ts";
import { sendArchive } from "./send-archive.ts";
import { sendImages } from "./send-images.ts";

/** Puts images and archives on new nodes. The engine pulls only what neither it nor their node image has. */
export async function provideImages(
  { signal, emit, progress }: Work,
  nodes: readonly Node[],
  { engine, sources }: { readonly engine: Provider; readonly sources: readonly string[] },
): Promise<void> {
  const quiet = new Work({
    signal,
    emit: (event) => emit(event.type === "info" ? { ...event, type: "debug", level: 1 } : event),
  });
  const references: string[] = [];
  for (const image of sources.filter((source) => !isArchivePath(source))) {
    if (!(await engine.images.inspect(image, { signal }))) {
      if (await isPreloaded(nodes, image, signal)) continue;
      await pullAnew(engine, image, { signal, onProgress: progress });
    }
    references.push(image);
  }
  if (references.length > 0) await sendImages(quiet, nodes, { engine, references });
  for (const path of sources.filter(isArchivePath)) await sendArchive(quiet, nodes, path);
}

async function isPreloaded(nodes: readonly Node[], image: string, signal: AbortSignal): Promise<boolean> {
  const [name = image] = parseReferences([image]).map(lookupName);
  return (await surveyStores(nodes, { signal })).every(({ images }) => images.has(name));
}
