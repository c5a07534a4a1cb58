import { createHash } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { join } from "node:path";
import { PassThrough, type Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { Cancel } from "../../../base/cancel.ts";
import { hasCode, messageOf } from "../../../base/errors.ts";
import { mapConcurrently } from "../../../base/concurrency.ts";
import type { Bytes } from "../../../contract/provider/index.ts";
import { damaged, type SavedNode } from "./manifest.ts";
import type { StoredSnapshot } from "./store.ts";

const CHUNK_BYTES = 1 << 20;

type Digest = Pick<SavedNode, "sizeBytes" | "sha256">;

function archiveName(node: string): string {
  return `${node}.tar`;
}

/** Stores what `produce` writes as a node's archive. If the disk fails, that error is the one that rejects. */
export async function writeArchive(
  { directory, node }: { readonly directory: string; readonly node: string },
  produce: (output: Writable, signal: AbortSignal) => Promise<void>,
  options: Cancel,
): Promise<Digest> {
  const hash = createHash("sha256");
  const output = new PassThrough({ highWaterMark: CHUNK_BYTES });
  const path = join(directory, archiveName(node));
  const file = createWriteStream(path, { mode: 0o600, highWaterMark: CHUNK_BYTES });
  let diskError: Error | undefined;
  file.once("error", (error) => (diskError = "syscall" in error ? error : undefined));
  const halves = [
    (signal: AbortSignal) =>
      pipeline(
        output.on("data", (chunk: Buffer) => hash.update(chunk)),
        file,
        { signal },
      ),
    (signal: AbortSignal) => produce(output, signal).then(() => void output.end()),
  ];
  await mapConcurrently(halves, (half, signal) => half(signal), options).catch((error: unknown) => {
    throw diskError ?? error;
  });
  return { sizeBytes: file.bytesWritten, sha256: hash.digest("hex") };
}

export async function* readArchive({ path }: StoredSnapshot, node: string): Bytes {
  yield* createReadStream(join(path, archiveName(node)), { highWaterMark: CHUNK_BYTES }) as Bytes;
}

/** Rejects with `SNAPSHOT_DAMAGED` unless every archive is as it was written. */
export async function verifyArchives(snapshot: StoredSnapshot, { signal }: Cancel): Promise<void> {
  for (const { name, sha256 } of snapshot.manifest.nodes) {
    const hash = createHash("sha256");
    try {
      for await (const chunk of readArchive(snapshot, name)) {
        signal?.throwIfAborted();
        hash.update(chunk);
      }
    } catch (error) {
      signal?.throwIfAborted();
      const reason = hasCode(error, "ENOENT") ? "is missing" : `cannot be read (${messageOf(error)})`;
      throw damaged(snapshot.name, `${archiveName(name)} ${reason}`);
    }
    if (hash.digest("hex") !== sha256)
      throw damaged(snapshot.name, `${archiveName(name)} does not match its checksum`);
  }
}
