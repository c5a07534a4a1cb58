import type { CallOptions } from "../../base/events.ts";
import type { Addon } from "../../contract/addon.ts";
import { type Installation, thisInstallation } from "./installation.ts";
import type { PluginOptions } from "./manage.ts";
import { brokenWarning, faultOf, findPlugins, loadPlugin } from "./plugin.ts";

/** The addons of installed packages that declare `kindred.addon`. A broken one draws a warning. */
export function discoverAddons(options: CallOptions & PluginOptions = {}): Promise<Addon[]> {
  return discoverAddonsIn(thisInstallation(options.env, options.builtIn), options);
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
