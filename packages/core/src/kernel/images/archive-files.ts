import { posix } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { extract } from "tar-stream";
import { KindredError, messageOf } from "../../base/errors.ts";
import type { Bytes } from "../../contract/provider/index.ts";
import { compressionOf } from "./oci.ts";

export interface RegularFile {
  readonly path: string;
  readonly size: number;
  /** Its first bytes, which tell its format. */
  readonly head: Buffer;
  /** All of it. It must be read to its end before the next file is asked for. */
  readonly content: Bytes;
}

export interface Link {
  readonly path: string;
  readonly target: string;
}

export function invalidArchive(reason: string, cause?: unknown): KindredError {
  return new KindredError("INVALID_ARCHIVE", `The image archive ${reason}`, {
    remedy: 'Make it again with "docker save" or "podman save". "export" writes a file system, not an image.',
    cause,
  });
}

/** The files of a tar archive, as they arrive. Like containerd, it takes gzip and zstd. */
export async function* archiveFiles(
  archive: Bytes,
  invalid = invalidArchive,
): AsyncGenerator<RegularFile | Link> {
  let sourceFailure: { error: unknown } | undefined;
  const source = rethrowing(archive, (error) => (sourceFailure = { error }).error);
  const blame = (error: unknown): unknown =>
    sourceFailure ? sourceFailure.error : invalid(`is damaged or is no tar file: ${messageOf(error)}`, error);

  const { head, content } = await peek(source);
  if (head.length === 0) throw invalid("is empty");
  const compression = compressionOf(head);
  if (compression === "bzip2" || compression === "xz") {
    const { code, message } = invalid(`is compressed with ${compression}`);
    throw new KindredError(code, message, {
      remedy: `Decompress it first, as with \`${compression} -dc FILE\`. "load image-archive -" can read that from a pipe.`,
    });
  }

  const entries = extract();
  const stages = [
    Readable.from(compression === "zstd" ? unzstd(content) : content, { objectMode: false }),
    ...(compression === "gzip" ? [createGunzip({ chunkSize: 256 * 1024 })] : []),
    entries as unknown as NodeJS.WritableStream,
  ];
  pipeline(stages).catch((error: unknown) => entries.destroy(error as Error));

  for await (const entry of rethrowing(entries, blame)) {
    const { name, type, size, linkname } = entry.header;
    const path = cleanPath(name);
    if (type === "file") {
      yield { path, size, ...(await peek(rethrowing(entry as Bytes, blame))) };
      continue;
    }
    entry.resume();
    if (linkname) {
      yield { path, target: cleanPath(type === "symlink" ? `${posix.dirname(path)}/${linkname}` : linkname) };
    }
  }
}

export function cleanPath(path: string): string {
  return posix.join("/", path).slice(1);
}

async function* rethrowing<T>(
  items: AsyncIterable<T>,
  convert: (error: unknown) => unknown,
): AsyncGenerator<T> {
  try {
    yield* items;
  } catch (error) {
    throw convert(error);
  }
}

/** As far as the architecture of a program. */
const HEAD_BYTES = 20;

async function peek(chunks: AsyncGenerator<Uint8Array>): Promise<{ head: Buffer; content: Bytes }> {
  const taken: Uint8Array[] = [];
  let length = 0;
  while (length < HEAD_BYTES) {
    const next = await chunks.next();
    if (next.done) break;
    taken.push(next.value);
    length += next.value.length;
  }
  async function* replay(): Bytes {
    try {
      yield* taken;
      yield* chunks;
    } finally {
      await chunks.return(undefined);
    }
  }
  return { head: Buffer.concat(taken, Math.min(length, HEAD_BYTES)), content: replay() };
}

/** The decoder never reports damage: it stops where it is. Sound data idles only at the ends of frames. */
const MOST_IDLE_STEPS = 10_000;

/** Node.js 20 has no zstd. This holds one window of the data, and decodes only as fast as it is read. */
export async function* unzstd(compressed: Bytes): Bytes {
  const { ZSTDDecoder } = await import("zstddec/stream");
  const decoder = new ZSTDDecoder();
  await decoder.init();

  // The decoder cannot wait for input, so it runs only while a further chunk is ready, or none will come.
  const ready: Uint8Array[] = [];
  function* input(): Generator<Uint8Array> {
    for (let chunk = ready.shift(); chunk; chunk = ready.shift()) yield chunk;
  }
  const steps = decoder.decodeStreaming(input());
  function* decodeWhile(condition: () => boolean): Generator<Uint8Array> {
    for (let idle = 0; condition();) {
      const step = steps.next();
      if (step.done) return;
      idle = step.value.length > 0 ? 0 : idle + 1;
      if (idle === 0) yield step.value;
      if (idle > MOST_IDLE_STEPS) throw new Error("its zstd data is invalid, or needs a window over 128 MiB");
    }
  }

  for await (const chunk of compressed) {
    if (chunk.length > 0) ready.push(chunk);
    yield* decodeWhile(() => ready.length > 0);
  }
  yield* decodeWhile(() => true);
}
