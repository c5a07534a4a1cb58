import { networkName } from "../contract/names.ts";
import type { ClusterRecord } from "./cluster/record.ts";
import type { ClusterAccess } from "../contract/cluster.ts";
import type { Config } from "../contract/config.ts";
import type { Emit } from "../base/events.ts";
import type { Cancel, Provider } from "../contract/provider/index.ts";
import type { Addon, AddonContext, NodeSettings } from "../contract/addon.ts";

export interface ActiveAddon {
  readonly addon: Addon;
  readonly settings: unknown;
}

/** The addons that a config turns on, of those that are installed. */
export function activeAddons(addons: readonly Addon[], { extensions }: Config): ActiveAddon[] {
  return addons
    .filter(({ key }) => Object.hasOwn(extensions.addons, key))
    .map((addon) => ({ addon, settings: extensions.addons[addon.key] }));
}

/** What the active addons change in every node's configuration, all together. */
export function nodeSettings(addons: readonly Addon[], config: Config): Required<NodeSettings> {
  const all = activeAddons(addons, config).map(
    ({ addon, settings }) => addon.configure?.(settings, config.cluster, networkName(config)) ?? {},
  );
  return {
    kubeletArgs: Object.fromEntries(all.flatMap(({ kubeletArgs = {} }) => Object.entries(kubeletArgs))),
    containerdConfigPatches: all.flatMap(({ containerdConfigPatches = [] }) => containerdConfigPatches),
    noProxy: all.flatMap(({ noProxy = [] }) => noProxy),
  };
}

export interface HookScope extends Cancel {
  readonly cluster: ClusterAccess;
  readonly provider: Provider;
  readonly record: ClusterRecord;
  readonly emit: Emit;
  readonly onRollback?: (undo: () => Promise<unknown>) => void;
}

export function addonContext({ settings }: ActiveAddon, scope: HookScope): AddonContext<unknown> {
  const { cluster, provider, record, emit, signal = new AbortController().signal } = scope;
  const proxyEnv = Object.fromEntries(Object.entries(record.env).filter(([name]) => /_proxy$/i.test(name)));
  const onUndo = scope.onRollback ?? (() => undefined);
  return { settings, cluster, provider, network: networkName(record.config), proxyEnv, signal, emit, onUndo };
}
