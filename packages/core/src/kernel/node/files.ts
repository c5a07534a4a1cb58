import { posix } from "node:path";
import { pipeline, Readable } from "node:stream";
import tar from "tar-stream";
import type { Cancel } from "../../base/cancel.ts";
import { KindredError } from "../../base/errors.ts";
import type { NodeFile } from "../../contract/cluster.ts";
import type { Bytes, Command, CommandResult, Container, Provider } from "../../contract/provider/index.ts";
import packScript from "./scripts/pack-files.sh";

/** The two ways to a container's files. `exec` is absent while nothing may run in it. */
export interface FileAccess {
  readonly provider: Provider;
  readonly container: Pick<Container, "id" | "name">;
  readonly exec?: ((command: Command, options: Cancel) => Promise<CommandResult>) | undefined;
}

// For each copy, docker mounts all of a container's binds anew, which fails if a source has gone or the
// engine is rootless. So a booted node does the work itself, and the engine copies only for the rest.

/** The status with which pack-files.sh says that there is no such path. */
const MISSING = 44;
const UNPACKED = "unpacked";
const UNPACK = `umask 022 && tar --directory=/ --touch --extract --file=- && cat >/dev/null && echo ${UNPACKED}`;

/** The regular files at or under a path, by their names from its last part on. Rejects with `NOT_FOUND`. */
export async function readFiles(
  { provider, container, exec }: FileAccess,
  path: string,
  options: Cancel,
): Promise<Map<string, Buffer>> {
  const argv = ["bash", "-c", packScript, "pack-files", posix.dirname(path), posix.basename(path)];
  const result = await exec?.({ argv }, options);
  if (result?.exitCode === MISSING)
    throw new KindredError("NOT_FOUND", `node "${container.name}" has no ${path}`);
  return unpackFiles(
    result?.exitCode === 0 && result.stdout !== ""
      ? Readable.from([Buffer.from(result.stdout, "base64")])
      : provider.containers.copyOut(container.id, path, options),
  );
}

export async function writeFiles(
  { provider, container, exec }: FileAccess,
  files: readonly NodeFile[],
  options: Cancel,
): Promise<void> {
  const result = await exec?.({ argv: ["sh", "-c", UNPACK], stdin: packFiles(files) }, options);
  if (result?.stdout.trim() === UNPACKED) return;
  await provider.containers.copyIn(container.id, "/", packFiles(files), options);
}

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
async function unpackFiles(archive: Bytes): Promise<Map<string, Buffer>> {
  const files = new Map<string, Buffer>();
  for await (const { name, isFile, content } of archiveEntries(archive)) {
    if (!isFile) continue;
    const chunks: Uint8Array[] = [];
    for await (const chunk of content) chunks.push(chunk);
    files.set(name.replace(/^\.?\//, ""), Buffer.concat(chunks));
  }
  return files;
}
