import type { PluginOptions } from "@kindred/core";
import type { Host } from "../host.ts";
import { BUILT_IN_ADDONS } from "./built-in.ts";

export { deletePlugin, discoverAddons, installPlugin, listPlugins } from "@kindred/core";

export function pluginOptions({ env, signal }: Host): PluginOptions {
  return { env, signal, builtIn: BUILT_IN_ADDONS };
}
