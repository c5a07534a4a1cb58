import { randomBytes } from "node:crypto";
import type { Stats } from "node:fs";
import { open, readlink, realpath, rename, rm, stat, type FileHandle } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { hasCode, ignoring } from "../../base/errors.ts";

/** Where a write to `path` lands, through symbolic links, even if that file or its directory is missing. */
export async function destinationOf(path: string): Promise<string> {
  const existing = await realpath(path).catch(ignoring("ENOENT"));
  if (existing !== undefined || dirname(path) === path) return existing ?? path;
  const directory = await destinationOf(dirname(path));
  const link = await readlink(path).catch(ignoring("ENOENT", "EINVAL"));
  return link === undefined ? join(directory, basename(path)) : destinationOf(resolve(directory, link));
}

export function temporaryBeside(file: string): string {
  return join(dirname(file), `.kindred-${randomBytes(6).toString("hex")}.tmp`);
}

/**
 * Replaces a file's contents in one step, keeping its owner and mode; a new one is private. Where a
 * rename would break a hard link, change the owner or hit a mount point, it writes in place instead.
 */
export async function replaceFile(file: string, contents: Buffer): Promise<void> {
  const old = await stat(file).catch(ignoring("ENOENT"));
  if (old && old.nlink > 1) return overwrite(file, contents, old);
  try {
    await swap(file, contents, old);
  } catch (error) {
    if (!old || !hasCode(error, "EBUSY", "EXDEV", "EACCES", "EPERM", "EROFS", "EINVAL")) throw error;
    await overwrite(file, contents, old);
  }
}

async function swap(file: string, contents: Buffer, old: Stats | undefined): Promise<void> {
  const temporary = temporaryBeside(file);
  const handle = await open(temporary, "wx", 0o600);
  try {
    try {
      await handle.writeFile(contents);
      if (old) await handle.chown(old.uid, old.gid);
      if (old) await handle.chmod(old.mode);
      await handle.sync();
    } finally {
      await handle.close();
    }
    await rename(temporary, file);
  } finally {
    await rm(temporary, { force: true });
  }
}

async function overwrite(file: string, contents: Buffer, old: Stats): Promise<void> {
  const handle = await open(file, "r+");
  try {
    // The file grows first, so that a full disk is met while the old contents are intact.
    await writeFrom(handle, contents, old.size).catch(async (error: unknown) => {
      await handle.truncate(old.size);
      throw error;
    });
    await writeFrom(handle, contents, 0);
    await handle.truncate(contents.length);
    await handle.sync();
  } finally {
    await handle.close();
  }
}

async function writeFrom(handle: FileHandle, contents: Buffer, start: number): Promise<void> {
  for (let position = start; position < contents.length;) {
    position += (await handle.write(contents, position, contents.length - position, position)).bytesWritten;
  }
}
