import credentials from "@kindred/addon-credentials";
import ingress from "@kindred/addon-ingress";
import kwok from "@kindred/addon-kwok";
import registry from "@kindred/addon-registry";
import { discoverAddons, type Addon, type CallOptions, type PluginOptions } from "@kindred/core";

/** The addons that ship with the command line, and those installed beside it. */
export async function loadAddons(options: CallOptions & PluginOptions): Promise<Addon[]> {
  return [ingress(), registry(), credentials(), kwok(), ...(await discoverAddons(options))];
}
