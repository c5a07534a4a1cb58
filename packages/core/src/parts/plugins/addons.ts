import type { CallOptions } from "../../base/events.ts";
import type { Addon } from "../../contract/addon.ts";
import { type Installation, thisInstallation } from "./installation.ts";
import { brokenWarning, faultOf, findPlugins, loadPlugin } from "./plugin.ts";

/** The addons of installed packages that declare `kindred.addon`. A broken one draws a warning. */
export function discoverAddons(options: CallOptions = {}): Promise<Addon[]> {
  return discoverAddonsIn(thisInstallation(), options);
}

export async function discoverAddonsIn(
  installation: Installation,
  { onEvent }: CallOptions,
): Promise<Addon[]> {
  const loaded = findPlugins("addon", installation).map(async (plugin) => {
    try {
      return [await loadPlugin<Addon>(plugin, ["key", "schema"])];
    } catch (error) {
      onEvent?.(brokenWarning(plugin, faultOf(error)));
      return [];
    }
  });
  return (await Promise.all(loaded)).flat();
}
