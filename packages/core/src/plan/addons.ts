// What the addons that a config turns on ask for.
import { KindredError } from "../base/errors.ts";
import type { Addon, AddonNeeds, NodeSettings } from "../contract/addon.ts";
import type { Config, ExtraPortMapping } from "../contract/config.ts";
import { needsBalancer, networkName } from "../contract/names.ts";
import type { NeededImages } from "../contract/operations.ts";
import type { EngineInfo } from "../contract/provider/index.ts";
import { BALANCER_IMAGE } from "./config/defaults.ts";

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
    sharedVolumes: [...new Set(all.flatMap(({ sharedVolumes = [] }) => sharedVolumes))],
    noProxy: all.flatMap(({ noProxy = [] }) => noProxy),
  };
}

export function addonImages(addons: readonly Addon[], config: Config, engine: EngineInfo): string[] {
  return [...new Set(needsOf(addons, config, engine).flatMap(({ images = [] }) => images))];
}

export function neededImages(addons: readonly Addon[], config: Config, engine: EngineInfo): NeededImages {
  const { nodes } = config.cluster;
  const needs = needsOf(addons, config, engine);
  const inNodes = needs.flatMap(({ images = [], podImages = [] }) => [...images, ...podImages]);
  const onEngine = [
    ...nodes.map(({ image }) => image),
    ...(needsBalancer(nodes) ? [BALANCER_IMAGE] : []),
    ...needs.flatMap(({ engineImages = [] }) => engineImages),
  ];
  return {
    nodes: [...new Set([...inNodes, ...(config.extensions.images ?? [])])],
    engine: [...new Set(onEngine)],
  };
}

/** The key of the addon that needs each host port. */
export function addonPortKeys(
  addons: readonly Addon[],
  config: Config,
  engine: EngineInfo,
): Map<number, string> {
  return new Map(
    needsOf(addons, config, engine).flatMap(({ key, ports = [] }) =>
      ports.map(({ hostPort }) => [hostPort, key]),
    ),
  );
}

/** Adds the addons' host ports to the first control plane's own, so that they are checked and restored alike. */
export function withAddonPorts(addons: readonly Addon[], config: Config, engine: EngineInfo): Config {
  const { nodes, networking } = config.cluster;
  const listenAddress = networking.ipFamily === "ipv6" ? "::1" : "127.0.0.1";
  const taken = nodes.flatMap(({ extraPortMappings }) => extraPortMappings);
  const added: ExtraPortMapping[] = [];
  for (const { key, ports = [] } of needsOf(addons, config, engine)) {
    for (const { protocol = "TCP", hostPort, ...port } of ports) {
      if (
        hostPort > 0 &&
        [...taken, ...added].some((other) => other.hostPort === hostPort && other.protocol === protocol)
      ) {
        const message = `"${key}" needs host port ${hostPort}, which the config also publishes`;
        const remedy = "Give one of them another port.";
        throw new KindredError("INVALID_CONFIG", message, { remedy });
      }
      added.push({ listenAddress, ...port, hostPort, protocol });
    }
  }
  const first = nodes.find(({ role }) => role === "control-plane");
  const withPorts = nodes.map((node) =>
    node === first ? { ...node, extraPortMappings: [...node.extraPortMappings, ...added] } : node,
  );
  return { ...config, cluster: { ...config.cluster, nodes: withPorts } };
}

/** The config as its user gave it. */
export function withoutAddonPorts(addons: readonly Addon[], config: Config, engine: EngineInfo): Config {
  const count = needsOf(addons, config, engine).flatMap(({ ports = [] }) => ports).length;
  const first = config.cluster.nodes.find(({ role }) => role === "control-plane");
  const nodes = config.cluster.nodes.map((node) =>
    node === first && count > 0
      ? { ...node, extraPortMappings: node.extraPortMappings.slice(0, -count) }
      : node,
  );
  return { ...config, cluster: { ...config.cluster, nodes } };
}

function needsOf(
  addons: readonly Addon[],
  config: Config,
  engine: EngineInfo,
): (AddonNeeds & { key: string })[] {
  return activeAddons(addons, config).map(({ addon, settings }) => ({
    ...addon.needs?.({ settings, config: config.cluster, engine }),
    key: addon.key,
  }));
}
