import { createReadStream } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join, sep } from "node:path";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { extract } from "tar-stream";

/** Unpacks what `npm pack` made, less its top folder. Resolves with `false` if the file is no such archive. */
export async function unpack(archive: string, directory: string): Promise<boolean> {
  const entries = extract();
  // A failure ends the iteration below.
  pipeline(createReadStream(archive), createGunzip(), entries, () => undefined);
  try {
    for await (const entry of entries) {
      const { name, type, mode } = entry.header;
      const path = join(directory, ...name.replace(/^\.\//, "").split("/").slice(1));
      // As npm does, it leaves out links, and paths that lead outside.
      if (type === "file" && path.startsWith(directory + sep)) {
        await mkdir(dirname(path), { recursive: true });
        await writeFile(path, entry as AsyncIterable<Uint8Array>, {
          mode: mode & 0o111 ? 0o755 : 0o644,
        });
      } else entry.resume();
    }
    return true;
  } catch (error) {
    if (error instanceof Error && "syscall" in error) throw error;
    return false;
  }
}
