import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { KindredError } from "@kindred/core";
import { messageOf } from "@kindred/core/internal";

const LENGTH = 12;

export function digest(value: unknown): string {
  const content = value instanceof Uint8Array ? value : JSON.stringify(value);
  return createHash("sha256").update(content).digest("hex").slice(0, LENGTH);
}

/** Of a file, or of a folder with all that it holds. */
export function digestOfPath(path: string): Promise<string> {
  return walk(path, new Set()).catch((cause: unknown) => {
    throw new KindredError("INVALID_ARGUMENT", `cannot read ${path}: ${messageOf(cause)}`, {
      remedy: "Paths are relative to the working directory.",
      cause,
    });
  });
}

async function walk(path: string, seenFolders: Set<string>): Promise<string> {
  const stats = await stat(path);
  if (stats.isFile()) {
    const hash = createHash("sha256");
    for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
    return hash.digest("hex").slice(0, LENGTH);
  }
  // A pipe or a device may never end, and a link may lead back to its own folder.
  const folder = stats.isDirectory() ? await realpath(path) : "";
  if (folder === "" || seenFolders.has(folder)) return folder;
  seenFolders.add(folder);
  const entries: string[][] = [];
  for (const name of (await readdir(path)).sort())
    entries.push([name, await walk(join(path, name), seenFolders)]);
  return digest(entries);
}
