// Which files a path in `manifests` stands for.
import { readdir, realpath, stat } from "node:fs/promises";
import { basename, dirname, join, resolve, sep } from "node:path";
import { hasCode } from "../../base/errors.ts";
import { whyUnreadable } from "../../plan/config/source.ts";
import { findKustomization, KUSTOMIZATION_NAMES, type KustomizeFile } from "./kustomization.ts";
import { Budget, invalid } from "../../kernel/manifests/documents.ts";

/** A manifest, or with `files` the folder of a kustomization. */
export interface Found {
  readonly path: string;
  readonly files?: readonly KustomizeFile[];
}

export function isUrl(source: string): boolean {
  return /^https?:/i.test(source);
}

/** The local files that a config's `manifests` stand for, with all that a kustomization uses. */
export async function listManifestFiles(sources: readonly string[]): Promise<string[]> {
  const budget = new Budget();
  const found = [];
  for (const source of sources) if (!isUrl(source)) found.push(...(await findManifests(source, budget)));
  return found.flatMap(({ path, files }) => files?.map((file) => file.path) ?? path);
}

/** A folder gives the manifests in and below it, sorted by path. Hidden files and folders are passed over. */
export async function findManifests(source: string, budget: Budget): Promise<Found[]> {
  try {
    const path = resolve(KUSTOMIZATION_NAMES.includes(basename(source)) ? dirname(source) : source);
    if (path !== resolve(source)) await stat(source);
    if (!(await stat(path)).isDirectory()) return [{ path }];
    const found = await walk(path, [], budget);
    refuseOverlays(found, source);
    return found.sort((a, b) => (a.path < b.path ? -1 : 1));
  } catch (error) {
    throw unreadable(error, source);
  }
}

async function walk(folder: string, above: readonly string[], budget: Budget): Promise<Found[]> {
  const real = await realpath(folder);
  if (above.some((each) => join(each, sep).startsWith(join(real, sep))))
    throw invalid(`${folder} links to a folder that holds it, and so has no end`, "Remove the link.");
  const entries = await readdir(folder, { withFileTypes: true });
  if (entries.some(({ name }) => KUSTOMIZATION_NAMES.includes(name)))
    return [{ path: folder, files: await findKustomization(folder, budget) }];
  budget.spend("entries", entries.length, folder);

  const found: Found[] = [];
  for (const entry of entries.filter(({ name }) => !name.startsWith("."))) {
    const path = join(folder, entry.name);
    const isManifest = /\.(ya?ml|json)$/i.test(entry.name);
    const target = entry.isSymbolicLink() ? await stat(path).catch(() => entry) : entry;
    if (target.isDirectory()) found.push(...(await walk(path, [...above, real], budget)));
    else if (isManifest && target.isFile()) found.push({ path });
    else if (isManifest) throw invalid(`${path} is not a file, nor a link to one`, "Remove it.");
  }
  return found;
}

/** A base and its overlays are alternatives, and applying them all would leave a mixture. */
function refuseOverlays(found: readonly Found[], source: string): void {
  const folders = new Set(found.filter(({ files }) => files).map(({ path }) => path));
  for (const { path, files = [] } of found) {
    const base = files.map((file) => dirname(file.path)).find((each) => each !== path && folders.has(each));
    if (base === undefined) continue;
    throw invalid(
      `${source} holds both the kustomization ${path} and its base ${base}`,
      "List the folder of the one that you want.",
    );
  }
}

export function unreadable(error: unknown, source: string): unknown {
  if (hasCode(error, "INVALID_MANIFEST")) return error;
  const path = (error as NodeJS.ErrnoException).path ?? source;
  return invalid(
    `cannot read the manifest ${path}: ${whyUnreadable(error)}`,
    "Paths in `manifests` start from the working directory.",
  );
}
