import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isRecord, type JsonRecord } from "../../base/records.ts";
import { VERSION } from "../../base/version.ts";
import {
  type BuiltInAddon,
  type EmbeddedPlugin,
  enclosingDirectories,
  type Installation,
  installedPackages,
  packagesIn,
} from "./installation.ts";

/** The newest value that a plugin may give as `kindred.addon.contract`. Each version only adds to the one before. */
export const ADDON_CONTRACT_VERSION = 2;

/** `installed` is beside kindred, by a package manager; `user` is in the data directory. */
export type PluginSource = "built-in" | "installed" | "user";

/** A package whose package.json has a `kindred` field. */
export interface PluginPackage {
  readonly name: string;
  readonly version: string;
  readonly source: PluginSource;
  readonly directory: string;
  /** Takes the place of importing its entry from the directory. */
  readonly load?: () => Promise<unknown>;
  readonly json: JsonRecord;
  readonly kindred: JsonRecord;
}

/** Those that came with the app or lie beside it, then the user's. Of two copies of a package, the first counts. */
export function findPluginPackages(installation: Installation): PluginPackage[] {
  const { module, embedded, builtIn = [], userDirectory } = installation;
  const inProgram = [...builtIn.map(asEmbedded), ...(embedded ?? [])].map(({ json, load }) =>
    describe(json, { source: "built-in", directory: module, load }),
  );
  const onDisk = embedded ? [] : packagesOnDisk(installation);
  const ofUser = (userDirectory ? packagesIn(userDirectory) : []).map((path) => readPackage(path, "user"));
  const byName = new Map<string, PluginPackage>();
  for (const found of [...inProgram, ...onDisk, ...ofUser]) {
    if (found && !byName.has(found.name)) byName.set(found.name, found);
  }
  return [...byName.values()];
}

function asEmbedded({ package: name, addon }: BuiltInAddon): EmbeddedPlugin {
  const kindred = { addon: { key: addon.key, contract: ADDON_CONTRACT_VERSION } };
  return { json: { name, version: VERSION, kindred }, load: () => Promise.resolve({ default: () => addon }) };
}

/** A package that holds the app names the folders of the plugins inside it in `kindred.bundled`. */
function packagesOnDisk(installation: Installation): (PluginPackage | undefined)[] {
  const bundled = enclosingDirectories(installation.module).flatMap((directory) =>
    strings(readPackage(directory, "built-in")?.kindred.bundled).map((folder) => join(directory, folder)),
  );
  return [
    ...bundled.map((directory) => readPackage(directory, "built-in")),
    ...installedPackages(installation).map((directory) => readPackage(directory, "installed")),
  ];
}

export function readPackage(directory: string, source: PluginSource): PluginPackage | undefined {
  try {
    const text = packageText(directory);
    return text.includes('"kindred"') ? describe(JSON.parse(text), { source, directory }) : undefined;
  } catch {
    return undefined;
  }
}

// Synchronous, since a project may have thousands of these small files, and that reads them fastest.
export function packageText(directory: string): string {
  return new TextDecoder().decode(readFileSync(join(directory, "package.json")));
}

function describe(
  json: unknown,
  place: Pick<PluginPackage, "source" | "directory" | "load">,
): PluginPackage | undefined {
  if (!isRecord(json) || !isRecord(json.kindred)) return undefined;
  const name = typeof json.name === "string" ? json.name : place.directory;
  const version = typeof json.version === "string" ? json.version : "";
  return { ...place, name, version, json, kindred: json.kindred };
}

export function strings(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === "string") : [];
}
