// From the config that a user asks for to the one that the cluster's record will hold. Pure.
import { isDeepStrictEqual } from "node:util";
import { inNumericOrder } from "../../base/order.ts";
import type { Config, ExtraPortMapping, NodeConfig, NodeRole } from "../../contract/config.ts";
import { containerName, type NamedNode, nameNodes } from "../../contract/names.ts";
import type { AddedPort } from "../../contract/ports.ts";
import { configOfNode, nextFreeName, type OwnSettings } from "../../plan/nodes.ts";

/** Stands for the image of a node for which the config names none. */
export const PRESENT_IMAGE = "(present)";

const ROLES: readonly NodeRole[] = ["control-plane", "worker"];

export interface PresentNode extends Pick<NamedNode, "name" | "role"> {
  readonly own: OwnSettings;
  readonly etcdFolder?: string | undefined;
}

/** What commands have made of a cluster since its record was written. */
export interface Shape {
  readonly nodes: readonly PresentNode[];
  readonly addedPorts: readonly AddedPort[];
  readonly hasBalancer: boolean;
}

export interface Target {
  /** Without the addons' ports. */
  readonly config: Config;
  /** The nodes that the cluster is to have. `config` also has a stand-in for each number that is passed over. */
  readonly names: readonly string[];
  /** The added ports that the config does not list. The others stay as they are, outside the nodes' containers. */
  readonly closedPorts: readonly AddedPort[];
}

/** A config's nodes of a role stand for the cluster's in order, so what `get config` prints changes nothing. */
export function fitToCluster(asked: Config, former: Config, shape: Shape): Target {
  const cluster = former.cluster.name;
  const count = (role: NodeRole): number => asked.cluster.nodes.filter((node) => node.role === role).length;
  const queues = new Map(ROLES.map((role) => [role, namesFor(cluster, shape, { role, count: count(role) })]));
  const renamed = new Map<string, string>();
  const keptPorts = new Set<AddedPort>();
  const nodes: NodeConfig[] = [];
  const nextName = (role: NodeRole): string =>
    containerName(cluster, role, nodes.filter((node) => node.role === role).length + 1);
  const addStandIn = (role: NodeRole): void => {
    const node = configOfNode(former.cluster, { name: nextName(role), role });
    nodes.push({ ...withoutName(node), extraPortMappings: [] });
  };

  for (const listed of nameNodes(asked.cluster.name, asked.cluster.nodes)) {
    const { role } = listed;
    const name = queues.get(role)?.shift() ?? "";
    renamed.set(listed.name, name);
    while (nextName(role) !== name) addStandIn(role);
    const extraPortMappings = listed.extraPortMappings.filter((mapping) => {
      const added = shape.addedPorts.find((port) => port.node === name && isSamePort(port, mapping));
      if (added) keptPorts.add(added);
      return !added;
    });
    const image = listed.image === PRESENT_IMAGE ? presentImage(former, shape, { name, role }) : listed.image;
    nodes.push({ ...withoutName(listed), image, extraPortMappings });
  }
  // The record tells by its number of control planes that there is a balancer.
  if (shape.hasBalancer && nextName("control-plane") === containerName(cluster, "control-plane", 2))
    addStandIn("control-plane");

  const { resources, devices, ...extensions } = asked.extensions;
  const byPresentName = <Value>(values: Readonly<Record<string, Value>>): Record<string, Value> =>
    Object.fromEntries(Object.entries(values).map(([key, value]) => [renamed.get(key) ?? key, value]));
  return {
    config: {
      cluster: { ...asked.cluster, nodes },
      extensions: {
        ...extensions,
        ...(resources && { resources: byPresentName(resources) }),
        ...(devices && { devices: byPresentName(devices) }),
      },
    },
    names: [...renamed.values()],
    closedPorts: shape.addedPorts.filter((port) => !keptPorts.has(port)),
  };
}

/** The highest numbers go first, and new nodes take the lowest free ones. */
function namesFor(
  cluster: string,
  { nodes }: Shape,
  { role, count }: { readonly role: NodeRole; readonly count: number },
): string[] {
  const names = nodes.filter((node) => node.role === role).map(({ name }) => name);
  while (names.length < count) names.push(nextFreeName(cluster, role, new Set(names)));
  return names.sort(inNumericOrder).slice(0, count);
}

/** A new node gets the image that `create node` would give it. */
function presentImage(former: Config, { nodes }: Shape, node: Pick<NamedNode, "name" | "role">): string {
  const own = nodes.find(({ name }) => name === node.name)?.own;
  return configOfNode(former.cluster, { ...node, image: own?.image }).image;
}

function isSamePort(
  { address, hostPort, protocol, nodePort }: AddedPort,
  mapping: ExtraPortMapping,
): boolean {
  const same = {
    listenAddress: address,
    hostPort,
    protocol: protocol.toUpperCase(),
    containerPort: nodePort,
  };
  return isDeepStrictEqual(same, { ...mapping });
}

export function withoutName(node: NamedNode): NodeConfig {
  const fields = Object.entries(node).filter(([key]) => key !== "name" && key !== "limits");
  return Object.fromEntries(fields) as unknown as NodeConfig;
}
