import { readdirSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Cancel } from "../../base/cancel.ts";
import { dataDirectory, type Environment } from "../../base/environment.ts";
import type { Addon } from "../../contract/addon.ts";

const NODE_MODULES = "node_modules";
const MAX_LINKS = 40;
/** Where the single executable lists its plugins. It is global, as every plugin has its own copy of this code. */
const EMBEDDED = Symbol.for("kindred.embeddedPlugins.v1");

/** A plugin inside the single executable. */
export interface EmbeddedPlugin {
  /** Its package.json. */
  readonly json: unknown;
  /** Resolves with the exports of its entry. */
  readonly load: () => Promise<unknown>;
}

/** An addon that is compiled into the program. */
export interface BuiltInAddon {
  readonly package: string;
  readonly addon: Addon;
}

export interface PluginOptions extends Cancel {
  /** Where the data directory is, and where providers read their engine's settings. Defaults to `process.env`. */
  readonly env?: Environment | undefined;
  /** Addons that are compiled into the program. They count as installed, and no plugin may take their keys. */
  readonly builtIn?: readonly BuiltInAddon[] | undefined;
}

/** Where this code is installed. The working directory plays no part. */
export interface Installation {
  /** The real path of a file of the app, or of the library. */
  readonly module: string;
  /** The path by which the program was started, links unresolved. */
  readonly launcher?: string | undefined;
  /** Set in the single executable, which has nothing installed beside it. */
  readonly embedded?: readonly EmbeddedPlugin[] | undefined;
  readonly builtIn?: readonly BuiltInAddon[] | undefined;
  /** Where `install plugin` puts plugins. */
  readonly userDirectory: string;
}

export function thisInstallation({ env = process.env, builtIn }: PluginOptions): Installation {
  return {
    module: fileURLToPath(import.meta.url),
    launcher: process.argv[1],
    embedded: (globalThis as { [EMBEDDED]?: readonly EmbeddedPlugin[] })[EMBEDDED],
    builtIn,
    userDirectory: join(dataDirectory(env), "plugins", "v1"),
  };
}

/** The directories that hold the module, nearest first, up to the project or prefix it is installed in. */
export function enclosingDirectories(file: string): string[] {
  const all: string[] = [];
  for (let path = dirname(file); path !== all.at(-1); path = dirname(path)) all.push(path);
  const outermost = all.findLastIndex((path) => basename(path) === NODE_MODULES);
  return outermost === -1 ? all : all.slice(0, outermost + 1);
}

/** The package directories that are installed beside the app, nearest first. */
export function installedPackages(installation: Installation): string[] {
  const folders = [installation.module, ...linksToApp(installation)].flatMap(moduleFolders);
  return [...new Set(folders)].flatMap(packagesIn);
}

function moduleFolders(file: string): string[] {
  const enclosing = enclosingDirectories(file);
  const top = enclosing.at(-1) ?? "";
  if (basename(top) !== NODE_MODULES) {
    // A checkout has only its own dependencies: what lies above it is not part of any installation.
    return enclosing
      .filter((path) => entries(path).includes("package.json"))
      .slice(0, 1)
      .map((path) => join(path, NODE_MODULES));
  }
  const folders = enclosing.map((path) =>
    basename(path) === NODE_MODULES ? path : join(path, NODE_MODULES),
  );
  return [...folders, ...pnpmGlobalFolders(top)];
}

/** From version 11, pnpm gives each global package a project of its own, `global/vN/ID`. */
function pnpmGlobalFolders(folder: string): string[] {
  const prefix = dirname(dirname(folder));
  if (basename(dirname(prefix)) !== "global" || !/^v\d+$/.test(basename(prefix))) return [];
  return entries(prefix).map((project) => join(prefix, project, NODE_MODULES));
}

/**
 * An app that is linked into a project really lives elsewhere, in a store or a checkout. Only the path that
 * it was started by tells which project that is.
 */
function linksToApp({ module, launcher }: Installation): string[] {
  if (launcher === undefined) return [];
  const paths: string[] = [];
  try {
    const home = enclosingDirectories(realpathSync(launcher)).find((path) =>
      entries(path).includes("package.json"),
    );
    const inside =
      home === undefined || !module.startsWith(home + sep) ? undefined : module.slice(home.length);
    // Some other program is using the library.
    if (inside === undefined || inside.split(sep).includes(NODE_MODULES)) return [];
    for (let path = launcher; paths.length < MAX_LINKS;) {
      if (path.split(sep).includes(NODE_MODULES)) paths.push(path);
      path = resolve(realpathSync(dirname(path)), readlinkSync(path));
    }
  } catch {
    // The last path is not a link.
  }
  return paths;
}

export function packagesIn(folder: string): string[] {
  return entries(folder)
    .filter((name) => !name.startsWith("."))
    .map((name) => join(folder, name))
    .flatMap((path) => (basename(path).startsWith("@") ? packagesIn(path) : path));
}

function entries(directory: string): string[] {
  try {
    return readdirSync(directory).sort();
  } catch {
    return [];
  }
}
