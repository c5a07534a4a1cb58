import cloudProvider from "@kindred/ccm/src/addon/index.js";
import { BUILT_IN_ADDONS as builtIn } from "@kindred/cli/src/addons/built-in.js";
import {
  type Addon,
  deletePlugin as deleteFromCore,
  installPlugin as installInCore,
  listPlugins as listInCore,
  type PluginOptions,
  type PluginStatus,
} from "@kindred/core";

/** The addons that the command line has, and then the caller's. One of the caller's replaces ours of its key. */
export function withOurAddons(theirs: readonly Addon[] = []): Addon[] {
  const ours: Addon[] = [...builtIn.map(({ addon }) => addon), cloudProvider()];
  return [...ours.filter(({ key }) => !theirs.some((addon) => addon.key === key)), ...theirs];
}

/** Every provider and addon, built in or installed. */
export function listPlugins(options?: PluginOptions): Promise<PluginStatus[]> {
  return listInCore({ builtIn, ...options });
}

/** Copies a plugin into the user's data directory, from its folder or its `.tgz`. Rejects with `PLUGIN_REFUSED`. */
export function installPlugin(path: string, options?: PluginOptions): Promise<PluginStatus[]> {
  return installInCore(path, { builtIn, ...options });
}

/** Removes what `installPlugin` installed, by its package's name or its own. Tells whether there was one. */
export function deletePlugin(name: string, options?: PluginOptions): Promise<boolean> {
  return deleteFromCore(name, { builtIn, ...options });
}
