import { createReadStream, existsSync } from "node:fs";
import { cp, mkdir, realpath, writeFile } from "node:fs/promises";
import { basename, dirname, join, sep } from "node:path";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { extract } from "tar-stream";
import { isRecord, type JsonRecord } from "../../base/records.ts";
import { packageText } from "../../kernel/plugins/packages.ts";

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

const LEFT_OUT = ["node_modules", ".git"];

interface Copy {
  readonly source: string;
  readonly target: string;
  /** The package whose node_modules holds it. */
  readonly holder?: Copy;
  /** What its own node_modules holds: each name's source. */
  readonly holds: Map<string, string>;
}

/**
 * Copies a package with what it needs to run, wherever a package manager put that. The copy has no links, and
 * no development dependencies. Resolves with the names of the dependencies that are not installed.
 */
export async function copyWithDependencies(
  directory: string,
  target: string,
  signal: AbortSignal | undefined,
): Promise<string[]> {
  const top: Copy = { source: await realpath(directory), target, holds: new Map() };
  const missing = new Set<string>();
  const queue = [top];
  for (const copy of queue) {
    signal?.throwIfAborted();
    const filter = (path: string): boolean => path === copy.source || !LEFT_OUT.includes(basename(path));
    await cp(copy.source, copy.target, { recursive: true, dereference: true, filter });
    for (const { name, required } of dependenciesOf(copy.source)) {
      const installed = findInstalled(name, copy.source);
      if (installed === undefined) {
        if (required) missing.add(name);
        continue;
      }
      const source = await realpath(installed);
      const visible = visibleFrom(copy, name);
      if (visible === source) continue;
      // At the top it is shared. Only another version of the same name has to lie deeper.
      const holder = visible === undefined ? top : copy;
      holder.holds.set(name, source);
      queue.push({ source, target: join(holder.target, "node_modules", name), holder, holds: new Map() });
    }
  }
  return [...missing];
}

function dependenciesOf(directory: string): { name: string; required: boolean }[] {
  const json = JSON.parse(packageText(directory)) as JsonRecord;
  const fields = (key: string): JsonRecord => (isRecord(json[key]) ? json[key] : {});
  const optional = fields("optionalDependencies");
  // An optional peer, such as a test runner, is the business of whoever uses it.
  const peers = Object.keys(fields("peerDependencies")).filter((name) => {
    const meta = fields("peerDependenciesMeta")[name];
    return !(isRecord(meta) && meta.optional);
  });
  const names = new Set([...Object.keys(fields("dependencies")), ...Object.keys(optional), ...peers]);
  return [...names].map((name) => ({ name, required: !Object.hasOwn(optional, name) }));
}

/** Node.js's own search, which `require.resolve` refuses for a package that does not export its package.json. */
function findInstalled(name: string, from: string): string | undefined {
  const candidate = join(from, "node_modules", name);
  if (existsSync(join(candidate, "package.json"))) return candidate;
  return dirname(from) === from ? undefined : findInstalled(name, dirname(from));
}

function visibleFrom(copy: Copy, name: string): string | undefined {
  return copy.holds.get(name) ?? (copy.holder && visibleFrom(copy.holder, name));
}
