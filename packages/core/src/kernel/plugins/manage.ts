import type { Cancel } from "../../base/cancel.ts";
import { type BuiltInAddon, thisInstallation } from "./installation.ts";
import { findAllPlugins } from "./plugin.ts";
import { type PluginStatus, statusOf } from "./status.ts";

export interface PluginOptions extends Cancel {
  /** Where `XDG_DATA_HOME` and `HOME` are read from. Defaults to `process.env`. */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined;
  /** Addons that are compiled into the program. They count as installed, and no plugin may take their keys. */
  readonly builtIn?: readonly BuiltInAddon[] | undefined;
}

/** Every provider and addon that is found as a package, wherever it is installed. */
export function listPlugins({ env, builtIn }: PluginOptions = {}): Promise<PluginStatus[]> {
  return Promise.all(findAllPlugins(thisInstallation(env, builtIn)).map(statusOf));
}

/**
 * Copies a plugin and its dependencies into the user's data directory, from its folder or its `.tgz`, and
 * replaces an earlier copy. It loads the plugin to check it. Rejects with `PLUGIN_REFUSED`.
 */
export async function installPlugin(path: string, options: PluginOptions = {}): Promise<PluginStatus[]> {
  const { installPluginIn } = await import("./user-plugins.ts");
  return installPluginIn(thisInstallation(options.env, options.builtIn), path, options.signal);
}

/** Removes what `installPlugin` installed, by its package's name or its own. Tells whether there was one. */
export async function deletePlugin(name: string, { env, builtIn }: PluginOptions = {}): Promise<boolean> {
  const { deletePluginIn } = await import("./user-plugins.ts");
  return deletePluginIn(thisInstallation(env, builtIn), name);
}
