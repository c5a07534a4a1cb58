import type { ClusterRecord } from "../../contract/cluster.ts";
import type { ExtraPortMapping } from "../../contract/config.ts";
import { nameNodes } from "../../contract/names.ts";
import { withoutName } from "./target.ts";

/**
 * Nodes change one at a time, so a host port that moves must first be given up. This is `from` without such ports, or
 * `undefined` if there are none.
 */
export function withoutMovedPorts(from: ClusterRecord, to: ClusterRecord): ClusterRecord | undefined {
  const { cluster } = from.config;
  const wanted = nameNodes(cluster.name, to.config.cluster.nodes);
  const moves = (holder: string, { hostPort, protocol }: ExtraPortMapping): boolean => {
    const takers = wanted.filter(({ extraPortMappings }) =>
      extraPortMappings.some((other) => other.hostPort === hostPort && other.protocol === protocol),
    );
    return hostPort > 0 && takers.length > 0 && !takers.some(({ name }) => name === holder);
  };
  const named = nameNodes(cluster.name, cluster.nodes);
  if (!named.some(({ name, extraPortMappings }) => extraPortMappings.some((port) => moves(name, port))))
    return undefined;
  const nodes = named.map((node) => ({
    ...withoutName(node),
    extraPortMappings: node.extraPortMappings.filter((port) => !moves(node.name, port)),
  }));
  return { ...from, config: { ...from.config, cluster: { ...cluster, nodes } } };
}
