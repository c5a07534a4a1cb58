import type { PluginSource } from "./packages.ts";
import { faultOf, loadPlugin, type Plugin } from "./plugin.ts";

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
