import { posix } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Bytes } from "@kindred/core/provider";
import { extract, pack, type Pack } from "tar-stream";

/**
 * Streams each entry to the deepest of the directories that holds it, or else to "", with its name made
 * relative to that directory. `receive` is called for each run of entries that go to one directory, and
 * never twice at once: two copies would mount a stopped container's overlay twice, which breaks both.
 */
export async function splitArchive(
  archive: Bytes,
  directories: readonly string[],
  receive: (directory: string, part: Bytes) => Promise<void>,
): Promise<void> {
  const deepestFirst = [...directories].sort((a, b) => b.length - a.length);
  const stop = new AbortController();
  let run: { directory: string; part: Pack; received: Promise<void> } | undefined;

  const fail = (error: unknown): void => {
    stop.abort(error);
    run?.part.destroy(error as Error);
  };
  const endRun = async (): Promise<void> => {
    if (!stop.signal.aborted) run?.part.finalize();
    await run?.received;
    stop.signal.throwIfAborted();
  };

  await forwardEntries(archive, stop.signal, async (name) => {
    const directory = deepestFirst.find((candidate) => within(candidate, name) !== undefined) ?? "";
    if (run?.directory !== directory) {
      await endRun();
      const part = pack().on("error", fail);
      run = { directory, part, received: receive(directory, part as Bytes).catch(fail) };
    }
    return { to: run.part, rename: (path) => within(directory, path) ?? path };
  }).catch(fail);
  await endRun();
}

/** The archive with another name for its top entry. */
export async function* withTopEntry(archive: Bytes, top: string): AsyncGenerator<Uint8Array> {
  const renamed = pack();
  const stop = new AbortController();
  const route = { to: renamed, rename: (path: string) => path.replace(/^[^/]*/, () => top) };
  forwardEntries(archive, stop.signal, () => route).then(
    () => renamed.finalize(),
    (error: unknown) => renamed.destroy(error as Error),
  );
  try {
    yield* renamed as Bytes;
  } finally {
    stop.abort();
  }
}

interface Route {
  readonly to: Pack;
  readonly rename: (path: string) => string;
}

async function forwardEntries(
  archive: Bytes,
  signal: AbortSignal,
  route: (name: string) => Route | Promise<Route>,
): Promise<void> {
  const entries = extract();

  async function forward(): Promise<void> {
    for await (const entry of entries) {
      const { header } = entry;
      const { to, rename } = await route(header.name);
      const name = rename(header.name);
      // A hard link names its target as an entry; a symbolic link's is plain text.
      const linkname = header.type === "link" ? rename(header.linkname) : header.linkname;
      const pax = header.pax && { ...header.pax, path: name, ...(linkname && { linkpath: linkname }) };
      await new Promise<void>((resolve, reject) => {
        const sink = to.entry({ ...header, name, linkname, pax }, (error) =>
          error ? reject(error) : resolve(),
        );
        sink.on("error", reject);
        if (header.type === "file") entry.on("error", reject).pipe(sink);
        else entry.resume();
      });
    }
  }

  await Promise.all([pipeline(archive, entries, { signal }), forward()]);
}

function within(directory: string, name: string): string | undefined {
  const path = posix.relative(`/${directory}`, `/${name}`);
  return path.split("/")[0] === ".." ? undefined : path || ".";
}
