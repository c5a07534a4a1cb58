import type { Addon, NodeSettings } from "../contract/addon.ts";
import type { Config } from "../contract/config.ts";
import { networkName } from "../contract/names.ts";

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
