import { realpathSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { KindredError, messageOf } from "../../base/errors.ts";
import type { CallOptions, KindredEvent } from "../../base/events.ts";
import { isRecord, type JsonRecord } from "../../base/records.ts";
import type { Addon } from "../../contract/addon.ts";
import { CONTRACT_VERSION } from "../../contract/provider/contract.ts";
import { type Installation, type PluginOptions, thisInstallation } from "./installation.ts";
import {
  ADDON_CONTRACT_VERSION,
  findPluginPackages,
  type PluginPackage,
  type PluginSource,
  strings,
} from "./packages.ts";

const ID_FIELD = { provider: "name", addon: "key" } as const;
const NEWEST_CONTRACT = { provider: CONTRACT_VERSION, addon: ADDON_CONTRACT_VERSION };
const REQUIRED_MEMBERS = {
  provider: ["name", "ping", "info", "containers", "networks", "volumes", "images"],
  addon: ["key", "schema"],
};
const IMPORT_LIMIT_MS = 30_000;
const KINDS = ["provider", "addon"] as const;
type PluginKind = (typeof KINDS)[number];

// Manifests are checked by hand: every command reads them, and a schema library would slow each start.
export interface Plugin {
  readonly package: PluginPackage;
  readonly kind: PluginKind;
  /** A provider's name or an addon's key. */
  readonly id: string;
  readonly aliases: readonly string[];
  readonly priority: number;
  readonly entry: string;
  /** Why it cannot be used, if its manifest alone shows that. */
  readonly fault: string | undefined;
}

/** In order of preference: kindred's own before third parties, and then by priority. */
export function findPlugins(kind: PluginKind, installation: Installation): Plugin[] {
  const own = (plugin: Plugin): number => Number(plugin.package.name.startsWith("@kindred/"));
  const plugins = findPluginPackages(installation)
    .filter(({ kindred }) => kindred[kind] !== undefined)
    .map((found) => readManifest(kind, found))
    .sort((a, b) => own(b) - own(a) || b.priority - a.priority);
  return plugins.map((plugin) => {
    const first = plugins.find(({ id, fault }) => id === plugin.id && fault === undefined);
    if (plugin.fault !== undefined || !first || first === plugin) return plugin;
    return { ...plugin, fault: `${first.package.name} already provides "${plugin.id}"` };
  });
}

export function findAllPlugins(installation: Installation): Plugin[] {
  return KINDS.flatMap((kind) => findPlugins(kind, installation));
}

/** A package may hold both a provider and an addon. */
export function pluginsOf(found: PluginPackage): Plugin[] {
  return KINDS.filter((kind) => found.kindred[kind] !== undefined).map((kind) => readManifest(kind, found));
}

function readManifest(kind: PluginKind, found: PluginPackage): Plugin {
  const declared = found.kindred[kind];
  const manifest = isRecord(declared) ? declared : {};
  const { [ID_FIELD[kind]]: id, contract, entry, priority, aliases } = manifest;
  const named = typeof id === "string" && id !== "";
  let fault: string | undefined;
  if (!named) fault = `its package.json lacks kindred.${kind}.${ID_FIELD[kind]}`;
  else if (typeof contract !== "number")
    fault = `its package.json lacks a number at kindred.${kind}.contract`;
  else if (contract < 1 || contract > NEWEST_CONTRACT[kind]) {
    fault = `it is written for contract ${contract}, and this kindred has contract ${NEWEST_CONTRACT[kind]}`;
  }
  return {
    package: found,
    kind,
    id: named ? id : found.name,
    aliases: strings(aliases),
    priority: typeof priority === "number" ? priority : 0,
    entry: typeof entry === "string" ? entry : mainExport(found),
    fault,
  };
}

// Node.js can resolve an ES module only from the importing file, which may not be able to see the plugin.
function mainExport({ json }: PluginPackage): string {
  return exportTarget(json.exports) ?? (typeof json.main === "string" ? json.main : "index.js");
}

function exportTarget(exports: unknown): string | undefined {
  if (typeof exports === "string") return exports;
  if (Array.isArray(exports)) return exports.map(exportTarget).find(Boolean);
  if (!isRecord(exports)) return undefined;
  const applies = ([key]: [string, unknown]): boolean => [".", "node", "import", "default"].includes(key);
  return exportTarget(
    Object.entries(exports)
      .filter(applies)
      .map(([, target]) => target),
  );
}

/** Calls the plugin's factory. Rejects with `PLUGIN_BROKEN`, also if the result lacks a required member. */
export async function loadPlugin<T>(plugin: Plugin, options?: unknown): Promise<T> {
  try {
    if (plugin.fault !== undefined) throw new Error(plugin.fault);
    const { default: factory } = (await importEntry(plugin)) as { default?: unknown };
    if (typeof factory !== "function") throw new Error("its default export is not a function");
    const made = (factory as (options: unknown) => JsonRecord | null | undefined)(options);
    const missing = REQUIRED_MEMBERS[plugin.kind].filter((member) => made?.[member] === undefined);
    if (missing.length > 0) throw new Error(`what its factory returns lacks ${missing.join(", ")}`);
    return made as T;
  } catch (cause) {
    const { message, remedy } = describeBroken(plugin, messageOf(cause));
    throw new KindredError("PLUGIN_BROKEN", message, { cause, remedy });
  }
}

/** Gives up on each import that is under way. */
const unfinishedImports = new Set<() => void>();

/** With nothing left to run, no import can finish, and Node.js would exit without a word. */
function abandonImports(): void {
  for (const giveUp of unfinishedImports) setImmediate(giveUp);
}

async function importEntry({ package: { load, directory }, entry }: Plugin): Promise<unknown> {
  const loading = load?.() ?? import(pathToFileURL(join(realpathSync(directory), entry)).href);
  let giveUp = (): void => undefined;
  const abandoned = new Promise<never>(
    (_, reject) => (giveUp = () => reject(new Error("its import does not finish"))),
  );
  const timer = setTimeout(giveUp, IMPORT_LIMIT_MS).unref();
  if (unfinishedImports.add(giveUp).size === 1) process.on("beforeExit", abandonImports);
  try {
    return await Promise.race([loading, abandoned]);
  } finally {
    clearTimeout(timer);
    unfinishedImports.delete(giveUp);
    if (unfinishedImports.size === 0) process.off("beforeExit", abandonImports);
  }
}

export function brokenWarning(plugin: Plugin, reason: string): KindredEvent {
  return { type: "warning", ...describeBroken(plugin, reason) };
}

function describeBroken(plugin: Plugin, reason: string): { message: string; remedy: string } {
  const { name, source } = plugin.package;
  const removal = source === "user" ? `run "kindred delete plugin ${name}"` : "uninstall it";
  return {
    message: `the plugin ${name} cannot be used: ${reason.split("\n")[0] ?? ""}`,
    remedy: `Install a version of ${name} that suits this kindred, or ${removal}.`,
  };
}

/** The reason alone, for a failure of `loadPlugin`. */
export function faultOf(error: unknown): string {
  return messageOf(error instanceof Error ? error.cause : error).split("\n")[0] ?? "";
}

export interface PluginStatus {
  readonly kind: "provider" | "addon";
  /** A provider's name, or an addon's key. */
  readonly name: string;
  readonly package: string;
  /** The package's version. */
  readonly version: string;
  readonly source: PluginSource;
  /** Whether it loads. No engine is asked. */
  readonly usable: boolean;
  /** Set when it does not. */
  readonly reason?: string;
}

export async function statusOf(plugin: Plugin): Promise<PluginStatus> {
  const { kind, id: name, package: found } = plugin;
  const identity = { kind, name, package: found.name, version: found.version, source: found.source };
  try {
    await loadPlugin(plugin, kind === "provider" ? { name } : undefined);
    return { ...identity, usable: true };
  } catch (error) {
    return { ...identity, usable: false, reason: faultOf(error) };
  }
}

/** The built-in addons, and those of installed packages that declare `kindred.addon`. A broken one draws a warning. */
export function discoverAddons(options: CallOptions & PluginOptions = {}): Promise<Addon[]> {
  return discoverAddonsIn(thisInstallation(options), options);
}

export async function discoverAddonsIn(
  installation: Installation,
  { onEvent }: CallOptions,
): Promise<Addon[]> {
  const loaded = findPlugins("addon", installation).map(async (plugin) => {
    try {
      return [await loadPlugin<Addon>(plugin)];
    } catch (error) {
      onEvent?.(brokenWarning(plugin, faultOf(error)));
      return [];
    }
  });
  return (await Promise.all(loaded)).flat();
}
