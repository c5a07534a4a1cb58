import { constants } from "node:fs";
import {
  access,
  lstat,
  mkdir,
  readFile,
  readlink,
  realpath,
  rename,
  rm,
  stat,
  symlink,
  writeFile,
} from "node:fs/promises";
import { delimiter, dirname, join, resolve } from "node:path";
import { isSea } from "node:sea";
import { hasCode, ignoring, KindredError, messageOf } from "@kindred/core/provider";
import type { Environment } from "./host.ts";
import { shellWord } from "./output/shell.ts";

const HEADER = '#!/bin/sh\n# Written by "kindred install kind-shim".\n';
const LARGEST_SHIM_BYTES = 16_384;

interface ShimOptions {
  readonly directory: string;
  readonly launcher: string;
  readonly force: boolean;
}

/** Resolves with the shim's path. */
export async function installShim({ directory, launcher, force }: ShimOptions): Promise<string> {
  if (process.platform === "win32") {
    throw new KindredError("UNSUPPORTED", "the kind shim needs a POSIX shell", {
      remedy: "Copy the executable kindred.exe to kind.exe, or install the shim in WSL.",
    });
  }
  const shim = resolve(directory, "kind");
  const draft = `${shim}.${process.pid}.tmp`;
  const program = isSea() ? process.execPath : join(dirname(await followLinks(launcher)), "kind.js");
  try {
    await mkdir(dirname(shim), { recursive: true });
    if (join(await realpath(dirname(shim)), "kind") === program) return shim;
    if (!force && (await isAnotherProgram(shim, program))) {
      throw new KindredError("SHIM_REFUSED", `${shim} exists, and is not kindred's shim`, {
        remedy: "Choose another directory, or pass --force to replace it.",
      });
    }
    // The single executable goes by the name that it is started under, which a script cannot set.
    if (isSea()) await symlink(program, draft);
    else await writeFile(draft, script(program), { mode: 0o755 });
    // Renaming replaces a link, where writing would destroy the program that it leads to.
    await rename(draft, shim);
    return shim;
  } catch (cause) {
    await rm(draft, { force: true }).catch(() => undefined);
    if (hasCode(cause, "SHIM_REFUSED")) throw cause;
    throw new KindredError("SHIM_FAILED", `cannot write ${shim}: ${messageOf(cause)}`, {
      cause,
      remedy: "Choose a directory that you may write to, such as ~/.local/bin.",
    });
  }
}

/** Some clients run kind with a PATH of their own, so node is looked for there only if this one has gone. */
function script(program: string): string {
  return `${HEADER}node=${shellWord(process.execPath)}
[ -x "$node" ] || node=node
exec "$node" ${shellWord(program)} "$@"
`;
}

/** Linked directories stay in the path: they outlast upgrades, and lead to the plugins. */
async function followLinks(path: string): Promise<string> {
  const target = await readlink(path).catch(ignoring("EINVAL"));
  return target === undefined ? resolve(path) : followLinks(resolve(await realpath(dirname(path)), target));
}

async function isAnotherProgram(shim: string, program: string): Promise<boolean> {
  const existing = await lstat(shim).catch(ignoring("ENOENT"));
  if (!existing) return false;
  if (existing.isSymbolicLink()) {
    const target = await realpath(shim).catch(ignoring("ENOENT"));
    if (isSea()) return target !== program;
    return target === undefined || dirname(target) !== (await realpath(dirname(program)));
  }
  if (!existing.isFile() || existing.size > LARGEST_SHIM_BYTES) return true;
  return !(await readFile(shim, "utf8")).startsWith(HEADER);
}

export async function findOnPath(name: string, env: Environment): Promise<string | undefined> {
  for (const directory of (env.PATH ?? "").split(delimiter)) {
    const path = resolve(directory, name);
    try {
      await access(path, constants.X_OK);
      if ((await stat(path)).isFile()) return path;
    } catch {
      // Not in this directory.
    }
  }
  return undefined;
}
