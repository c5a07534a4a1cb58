import { createKindred as createBare, type KindredOptions } from "@kindred/core";
import { withOurAddons } from "./addons.ts";
import type { Kindred } from "./typed.ts";

export { diagnoseCredentials } from "@kindred/addon-credentials";
export { type IngressPorts, readIngressCa, readIngressPorts } from "@kindred/addon-ingress";
export { scaleSimulatedNodes } from "@kindred/addon-kwok";
export { deleteRegistry } from "@kindred/addon-registry";
export * from "@kindred/core";
export { deletePlugin, installPlugin, listPlugins } from "./addons.ts";
export type { ErrorCode } from "./codes.ts";
export type {
  ClusterDocument,
  ConfigOptions,
  ConfigSource,
  CreateOptions,
  ExtensionSettings,
  Kindred,
} from "./typed.ts";

/** The library's entry, with kindred's own addons on. `addons` adds to them. */
export function createKindred(options: KindredOptions = {}): Kindred {
  return createBare({ ...options, addons: withOurAddons(options.addons) });
}
