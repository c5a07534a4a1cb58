import { isDeepStrictEqual } from "node:util";
import type { ClusterConfig, NodeConfig, NodeRole } from "../contract/config.ts";
import { containerName, type NamedNode, nameNodes } from "../contract/names.ts";
import type { OwnSettings } from "./own-settings.ts";

export function nextFreeName(cluster: string, role: NodeRole, taken: ReadonlySet<string>): string {
  for (let ordinal = 1; ; ordinal++) {
    const name = containerName(cluster, role, ordinal);
    if (!taken.has(name)) return name;
  }
}

export function configOfNode(
  cluster: ClusterConfig,
  { name, role, image, limits }: Pick<NamedNode, "name" | "role"> & OwnSettings,
): NamedNode {
  return {
    ...templateOf(cluster, name, role),
    ...(image !== undefined && { image }),
    ...(limits && { limits }),
  };
}

/**
 * A node that the config names is as the config has it. Any other gets what all the config's nodes of its
 * role have in common, apart from host ports, which two nodes cannot share.
 */
function templateOf(cluster: ClusterConfig, name: string, role: NodeRole): NamedNode {
  const configured = nameNodes(cluster.name, cluster.nodes).find((node) => node.name === name);
  if (configured) return configured;
  const peers = cluster.nodes.filter((node) => node.role === role);
  const shared = <T>(itemsOf: (node: NodeConfig) => readonly T[]): T[] => {
    const [first = [], ...others] = peers.map(itemsOf);
    return first.filter((item) =>
      others.every((items) => items.some((other) => isDeepStrictEqual(item, other))),
    );
  };
  return {
    name,
    role,
    image: ((peers[0] ?? cluster.nodes[0]) as NodeConfig).image,
    labels: Object.fromEntries(shared((node) => Object.entries(node.labels))),
    extraMounts: shared((node) => node.extraMounts),
    extraPortMappings: [],
    kubeadmConfigPatches: shared((node) => node.kubeadmConfigPatches),
    kubeadmConfigPatchesJSON6902: shared((node) => node.kubeadmConfigPatchesJSON6902),
  };
}
