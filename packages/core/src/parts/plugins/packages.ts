import { readFileSync } from "node:fs";
import { join } from "node:path";
import { enclosingDirectories, type Installation, installedPackages } from "./installation.ts";

type Fields = Readonly<Record<string, unknown>>;

/** A package whose package.json has a `kindred` field. */
export interface PluginPackage {
  readonly name: string;
  readonly version: string;
  readonly directory: string;
  readonly json: Fields;
  readonly kindred: Fields;
}

/**
 * The plugins that ship inside a package that holds the app, which names their folders in
 * `kindred.bundled`, then those installed beside it. Of two copies of one package, the nearer counts.
 */
export function findPluginPackages(installation: Installation): PluginPackage[] {
  const bundled = enclosingDirectories(installation.module).flatMap((directory) =>
    strings(readPackage(directory)?.kindred.bundled).map((folder) => join(directory, folder)),
  );
  const byName = new Map<string, PluginPackage>();
  for (const directory of [...bundled, ...installedPackages(installation)]) {
    const found = readPackage(directory);
    if (found && !byName.has(found.name)) byName.set(found.name, found);
  }
  return [...byName.values()];
}

// Synchronous, since a project may have thousands of these small files, and that reads them fastest.
function readPackage(directory: string): PluginPackage | undefined {
  try {
    const text = new TextDecoder().decode(readFileSync(join(directory, "package.json")));
    const json: unknown = text.includes('"kindred"') && JSON.parse(text);
    if (!isFields(json) || !isFields(json.kindred)) return undefined;
    const name = typeof json.name === "string" ? json.name : directory;
    const version = typeof json.version === "string" ? json.version : "";
    return { name, version, directory, json, kindred: json.kindred };
  } catch {
    return undefined;
  }
}

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function strings(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === "string") : [];
}
