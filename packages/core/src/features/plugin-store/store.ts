// The plugins in the user's data directory. Each is a folder with its own node_modules.
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rename, rm, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { ignoring, KindredError, messageOf } from "../../base/errors.ts";
import { processExists } from "../../base/programs.ts";
import { quote } from "../../base/wording.ts";
import type { Installation } from "../../kernel/plugins/installation.ts";
import { findPluginPackages, type PluginPackage, readPackage } from "../../kernel/plugins/packages.ts";
import {
  findAllPlugins,
  type Plugin,
  pluginsOf,
  type PluginStatus,
  statusOf,
} from "../../kernel/plugins/plugin.ts";
import { copyWithDependencies, unpack } from "./package-files.ts";

const PACKAGE_NAME = /^(@\w[\w.-]*\/)?\w[\w.-]*$/;
/** A folder that the process with this ID is filling or emptying. Discovery skips it for its dot. */
const UNFINISHED = /^\.unfinished-(\d+)-/;

export async function installPluginIn(
  installation: Installation,
  path: string,
  signal: AbortSignal | undefined,
): Promise<PluginStatus[]> {
  const refuse = (reason: string, remedy: string): KindredError =>
    new KindredError("PLUGIN_REFUSED", `cannot install ${path}: ${reason}`, { remedy });
  const remedy = "Give the folder of a plugin's package, or the .tgz file that npm pack makes of it.";
  const kind = await stat(path).catch(() => undefined);
  if (!kind) throw refuse("there is no such file or folder", remedy);

  return withScratch(installation.userDirectory, async (scratch) => {
    const source = kind.isDirectory() ? resolve(path) : join(scratch, "unpacked");
    if (!kind.isDirectory() && !(await unpack(path, source)))
      throw refuse("it is not a whole package archive", remedy);
    const found = readPackage(source, "user");
    if (!found || pluginsOf(found).length === 0)
      throw refuse("it has no package.json with kindred.provider or kindred.addon", remedy);
    if (!PACKAGE_NAME.test(found.name))
      throw refuse("its package.json has no valid name", 'Give it one, such as "kindred-provider-mine".');
    const clash = clashOf(found, installation);
    if (clash) throw refuse(clash, "Uninstall that one first, or go on using it.");

    const directory = join(scratch, "new");
    const missing = await copyWithDependencies(source, directory, signal);
    if (missing.length > 0) {
      throw refuse(
        `it needs ${missing.join(", ")}, which must be installed with it`,
        "Install the plugin with npm in an empty project, and give its folder in that project's node_modules.",
      );
    }
    const statuses = await Promise.all(pluginsOf({ ...found, directory }).map(statusOf));
    const reason = statuses.find(({ usable }) => !usable)?.reason?.replaceAll(directory, path);
    if (reason !== undefined)
      throw refuse(reason, "Build the plugin, or get a version that suits this kindred.");

    signal?.throwIfAborted();
    const home = folderOf(installation, found.name);
    await rename(home, join(scratch, "old")).catch(ignoring("ENOENT"));
    await rename(directory, home);
    return statuses;
  });
}

export async function deletePluginIn(installation: Installation, name: string): Promise<boolean> {
  const matches = ({ id, package: found }: Plugin): boolean => id === name || found.name === name;
  const found = findAllPlugins(installation).find(matches)?.package;
  // A copy in the data directory can be damaged, or hidden by one that was installed beside kindred later.
  const own = folderOf(installation, name);
  const hasOwn = PACKAGE_NAME.test(name) && existsSync(own);
  const folder = hasOwn ? own : found?.source === "user" ? found.directory : undefined;
  if (folder !== undefined) {
    await withScratch(installation.userDirectory, (scratch) => rename(folder, join(scratch, "old")));
    return true;
  }
  if (!found) return false;
  throw new KindredError("PLUGIN_REFUSED", `${found.name} is not in your data directory`, {
    remedy:
      found.source === "built-in"
        ? "It is a part of kindred, and stays."
        : "Uninstall it with the package manager that installed it.",
  });
}

function folderOf({ userDirectory }: Installation, name: string): string {
  return join(userDirectory, name.replace("@", "").replace("/", "+"));
}

/** What would keep the package from being used. An earlier copy in the data directory is simply replaced. */
function clashOf(found: PluginPackage, installation: Installation): string | undefined {
  const others = findPluginPackages(installation).filter(
    ({ name, source }) => name !== found.name || source !== "user",
  );
  if (others.some(({ name }) => name === found.name))
    return `${found.name} is already installed with kindred`;
  const taken = others
    .flatMap(pluginsOf)
    .find((other) => pluginsOf(found).some(({ kind, id }) => kind === other.kind && id === other.id));
  return taken && `${taken.package.name} already provides ${quote(taken.id)}`;
}

/** Work happens out of sight and ends in a rename, so that no command ever loads half a plugin. */
async function withScratch<T>(directory: string, work: (scratch: string) => Promise<T>): Promise<T> {
  let scratch: string | undefined;
  try {
    await mkdir(directory, { recursive: true });
    for (const name of await readdir(directory)) {
      const pid = UNFINISHED.exec(name)?.[1];
      if (pid && !processExists(Number(pid)))
        await rm(join(directory, name), { recursive: true, force: true });
    }
    scratch = await mkdtemp(join(directory, `.unfinished-${process.pid}-`));
    return await work(scratch);
  } catch (cause) {
    if (!(cause instanceof Error && "syscall" in cause)) throw cause;
    throw new KindredError("PLUGIN_STORE_FAILED", `cannot change the plugins: ${messageOf(cause)}`, {
      cause,
      remedy: `Check that you may read the plugin and write to ${directory}, or set XDG_DATA_HOME.`,
    });
  } finally {
    if (scratch !== undefined) await rm(scratch, { recursive: true, force: true });
  }
}
