import { type PluginOptions, thisInstallation } from "../../kernel/plugins/installation.ts";
import { findAllPlugins, type PluginStatus, statusOf } from "../../kernel/plugins/plugin.ts";

/** Every provider and addon that is built in or found as a package, wherever it is installed. */
export function listPlugins(options: PluginOptions = {}): Promise<PluginStatus[]> {
  return Promise.all(findAllPlugins(thisInstallation(options)).map(statusOf));
}

/**
 * Copies a plugin and its dependencies into the user's data directory, from its folder or its `.tgz`, and
 * replaces an earlier copy. It loads the plugin to check it. Rejects with `PLUGIN_REFUSED`.
 */
export async function installPlugin(path: string, options: PluginOptions = {}): Promise<PluginStatus[]> {
  return (await import("./store.ts")).installPluginIn(thisInstallation(options), path, options.signal);
}

/** Removes what `installPlugin` installed, by its package's name or its own. Tells whether there was one. */
export async function deletePlugin(name: string, options: PluginOptions = {}): Promise<boolean> {
  return (await import("./store.ts")).deletePluginIn(thisInstallation(options), name);
}
