import {
  copyFile,
  lstat,
  mkdir,
  readFile,
  readlink,
  realpath,
  rename,
  rm,
  symlink,
  writeFile,
} from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { isSea } from "node:sea";
import { hasCode, ignoring, KindredError, messageOf } from "@kindred/core/provider";
import { shellWord } from "./output/shell.ts";

const ON_WINDOWS = process.platform === "win32";
const CREDIT = 'Written by "kindred install kind-shim".';
const HEADER = ON_WINDOWS ? `@echo off\r\nrem ${CREDIT}\r\n` : `#!/bin/sh\n# ${CREDIT}\n`;
const LARGEST_SHIM_BYTES = 16_384;

interface ShimOptions {
  readonly directory: string;
  readonly launcher: string;
  readonly force: boolean;
}

/** Resolves with the shim's path. */
export async function installShim({ directory, launcher, force }: ShimOptions): Promise<string> {
  const shim = resolve(directory, ON_WINDOWS ? (isSea() ? "kind.exe" : "kind.cmd") : "kind");
  const draft = `${shim}.${process.pid}.tmp`;
  const program = isSea() ? process.execPath : join(dirname(await followLinks(launcher)), "kind.js");
  try {
    await mkdir(dirname(shim), { recursive: true });
    if (join(await realpath(dirname(shim)), basename(shim)) === program) return shim;
    if (!force && (await isAnotherProgram(shim, program))) {
      throw new KindredError("SHIM_REFUSED", `${shim} exists, and is not kindred's shim`, {
        remedy: "Choose another directory, or pass --force to replace it.",
      });
    }
    // The single executable goes by the name that it is started under, which a script cannot set.
    // On Windows, making a link takes a privilege.
    if (isSea()) await (ON_WINDOWS ? copyFile : symlink)(program, draft);
    else await writeFile(draft, (ON_WINDOWS ? batchFile : script)(program), { mode: 0o755 });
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

function batchFile(program: string): string {
  const command = [process.execPath, program].map((path) => `"${path.replaceAll("%", "%%")}"`).join(" ");
  // cmd.exe reads a file in the console's code page.
  const toUtf8 = /[^ -~]/.test(command) ? '"%SystemRoot%\\System32\\chcp.com" 65001 <nul >nul\r\n' : "";
  return `${HEADER}${toUtf8}${command} %*\r\n`;
}

/** Linked directories stay in the path: they outlast upgrades, and lead to the plugins. */
async function followLinks(path: string): Promise<string> {
  const target = (await lstat(path)).isSymbolicLink() ? await readlink(path) : undefined;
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
  // A copy of the single executable, of any release, holds this very text.
  if (ON_WINDOWS && isSea())
    return !existing.isFile() || !(await readFile(shim)).includes("kindred install kind-shim");
  if (!existing.isFile() || existing.size > LARGEST_SHIM_BYTES) return true;
  return !(await readFile(shim, "utf8")).startsWith(HEADER);
}
