import { buffer } from "node:stream/consumers";
import { Readable } from "node:stream";
import type { Bytes } from "@kindred/core/provider";
import { extract, pack } from "tar-stream";

/** An entry of a tar archive. One with neither content nor a link is a directory. */
export interface Entry {
  readonly name: string;
  readonly content?: Uint8Array | string;
  readonly link?: string;
  readonly mode?: number;
  readonly uid?: number;
  readonly gid?: number;
}

export async function* archiveOf(entries: readonly Entry[]): AsyncGenerator<Uint8Array> {
  const archive = pack();
  // The same entries always give the same bytes.
  const mtime = new Date(0);
  for (const { content, link, ...header } of entries) {
    if (content !== undefined) archive.entry({ ...header, mtime }, Buffer.from(content));
    else
      archive.entry({ ...header, mtime, type: link === undefined ? "directory" : "symlink", linkname: link });
  }
  archive.finalize();
  yield* archive as AsyncIterable<Uint8Array>;
}

export async function entriesOf(archive: Bytes): Promise<(Entry & { readonly content?: Buffer })[]> {
  const reader = extract();
  reader.end(await buffer(Readable.from(archive)));
  const entries = [];
  for await (const entry of reader) {
    const { name, type, linkname, mode, uid, gid } = entry.header;
    const content = await buffer(entry);
    entries.push({
      name: name.replace(/^\.\/|\/$/g, ""),
      content: type === "file" ? content : undefined,
      link: type === "symlink" || type === "link" ? linkname : undefined,
      mode,
      uid,
      gid,
    });
  }
  return entries;
}
