import { createReadStream } from "node:fs";
import { access, constants, stat } from "node:fs/promises";
import { Readable } from "node:stream";
import { hasCode, KindredError, messageOf } from "../../base/errors.ts";
import type { Emit } from "../../base/events.ts";
import { withoutLocalhost } from "../../base/image-reference.ts";
import type { Work } from "../../base/work.ts";
import type { Node } from "../../contract/cluster.ts";
import type { Bytes } from "../../contract/provider/index.ts";
import type { ArchiveImage } from "./archive-images.ts";
import { type NodeStore, surveyStores } from "./node-store.ts";
import { digestOf } from "./oci.ts";
import { type Delivery, describeSent, transfer } from "./transfer.ts";

export async function sendArchive(
  work: Work,
  nodes: readonly Node[],
  archive: string | Uint8Array | Bytes,
): Promise<void> {
  await sendArchiveTo(work, await surveyStores(nodes, work), archive);
}

export async function sendArchiveTo(
  work: Work,
  stores: readonly NodeStore[],
  archive: string | Uint8Array | Bytes,
): Promise<void> {
  const sent = await transfer(work, {
    stores,
    open(signal) {
      if (typeof archive === "string") return createReadStream(archive, { highWaterMark: 2 ** 20, signal });
      return archive instanceof Uint8Array ? Readable.from([archive]) : archive;
    },
    select: (images) => deliveries(images, work.emit),
  });
  for (const each of sent) work.emit({ type: "debug", level: 1, message: describeSent(each) });
}

/** Refuses an archive that cannot be read. It does not open the file, since a pipe can be opened only once. */
export async function requireReadable(path: string): Promise<void> {
  const unreadable = (reason: string, remedy: string): KindredError =>
    new KindredError("ARCHIVE_UNREADABLE", `Cannot read the image archive "${path}": ${reason}`, { remedy });
  const stats = await access(path, constants.R_OK)
    .then(() => stat(path))
    .catch((error: unknown) => {
      throw hasCode(error, "ENOENT")
        ? unreadable("no such file", 'Check the path. For an image in the engine, use "load docker-image".')
        : unreadable(messageOf(error), "Check the path and its permissions.");
    });
  if (stats.isDirectory()) {
    throw unreadable("it is a directory", "Pipe it in: tar -C DIRECTORY -c . | kindred load image-archive -");
  }
}

function deliveries(images: readonly ArchiveImage[], emit: Emit): Delivery[] {
  const taken = new Set(images.flatMap(({ names }) => names));
  return images.map((image) => {
    const short = image.names
      .flatMap((name) => withoutLocalhost(name) ?? [])
      .filter((name) => !taken.has(name));
    const [variant] = image.variants;
    const label = JSON.stringify(image.names[0] ?? (variant && digestOf(variant.config)));
    if (image.names.length === 0) {
      emit({
        type: "warning",
        message: `An image in the archive has no name, so pods can use it only by its ID, ${label}`,
        remedy: "Save it by its name and tag.",
      });
    }
    return { label, names: [...image.names, ...short], image };
  });
}
