import { pipeline, Readable } from "node:stream";
import tar from "tar-stream";
import type { NodeFile } from "../../contract/cluster.ts";
import type { Bytes } from "../../contract/provider/index.ts";

export interface ArchiveEntry {
  readonly name: string;
  readonly isFile: boolean;
  readonly mode: number;
  /** Must be read before the next entry, or not at all. */
  readonly content: Bytes;
}

/** An archive to unpack at `/`. It has no directory entries, so it changes no directory that exists. */
export function packFiles(files: readonly NodeFile[]): Bytes {
  const pack = tar.pack();
  for (const { path, content, mode = 0o644 } of files) {
    pack.entry({ name: path.replace(/^\/+/, ""), mode, uid: 0, gid: 0 }, Buffer.from(content));
  }
  pack.finalize();
  return pack as Bytes;
}

export async function* archiveEntries(archive: Bytes): AsyncGenerator<ArchiveEntry> {
  const extract = tar.extract();
  // A failure destroys `extract`, and so surfaces in the loop.
  pipeline(Readable.from(archive), extract as unknown as NodeJS.WritableStream, () => undefined);
  for await (const entry of extract) {
    const { name, type, mode } = entry.header;
    yield { name, isFile: type === "file", mode, content: entry as Bytes };
    entry.resume();
  }
}

/** The regular files of a small archive, by name. */
export async function unpackFiles(archive: Bytes): Promise<Map<string, Buffer>> {
  const files = new Map<string, Buffer>();
  for await (const { name, isFile, content } of archiveEntries(archive)) {
    if (!isFile) continue;
    const chunks: Uint8Array[] = [];
    for await (const chunk of content) chunks.push(chunk);
    files.set(name.replace(/^\.?\//, ""), Buffer.concat(chunks));
  }
  return files;
}
