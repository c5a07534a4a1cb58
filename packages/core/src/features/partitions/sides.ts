// Partitions divide a cluster into sides: one for each partition, and one for the nodes that are in none.
import type { Node } from "../../contract/cluster.ts";
import type { Partition } from "./types.ts";

type Member = Pick<Node, "name" | "role">;

export interface Side<N extends Member = Node> {
  readonly nodes: readonly N[];
  /** 0 for the nodes that are in no partition. */
  readonly loss: number;
}

export interface Sides<N extends Member = Node> {
  /** The side with the most control planes. The API balancer belongs to it, and its nodes need no rules. */
  readonly main: Side<N>;
  readonly cutOff: readonly Side<N>[];
}

export function sidesOf<N extends Member>(nodes: readonly N[], partitions: readonly Partition[]): Sides<N> {
  const named = partitions.map((partition) => ({
    nodes: nodes.filter(({ name }) => partition.nodes.includes(name)),
    loss: partition.loss,
  }));
  const rest = { nodes: nodes.filter((node) => !named.some((side) => side.nodes.includes(node))), loss: 0 };
  // The sort is stable, so a tie goes to the rest.
  const [main = rest, ...cutOff] = [rest, ...named]
    .filter((side) => side.nodes.length > 0)
    .sort((a, b) => controlPlanesOf(b.nodes).length - controlPlanesOf(a.nodes).length);
  return { main, cutOff };
}

export function controlPlanesOf<N extends Member>(nodes: readonly N[]): N[] {
  return nodes.filter(({ role }) => role === "control-plane");
}

/** Whether etcd can take writes on the main side. */
export function hasMajority(nodes: readonly Node[], { main }: Sides): boolean {
  const running = controlPlanesOf(main.nodes).filter((node) => node.running);
  return running.length * 2 > controlPlanesOf(nodes).length;
}

export function withoutNodes(partitions: readonly Partition[], names: readonly string[]): Partition[] {
  return partitions
    .map(({ nodes, loss }) => ({ nodes: nodes.filter((name) => !names.includes(name)), loss }))
    .filter(({ nodes }) => nodes.length > 0);
}

/** Moves nodes to the side where they reach the API, which may itself be a partition. */
export function onMainSide(
  partitions: readonly Partition[],
  { nodes, moved }: { readonly nodes: readonly Member[]; readonly moved: readonly string[] },
): Partition[] {
  const others = withoutNodes(partitions, moved);
  const staying = nodes.filter(({ name }) => !moved.includes(name));
  const [anchor] = sidesOf(staying, others).main.nodes;
  return others.map((partition) =>
    anchor && partition.nodes.includes(anchor.name)
      ? { ...partition, nodes: [...partition.nodes, ...moved].sort() }
      : partition,
  );
}

export function describePartition({ nodes, loss }: Partition): string {
  const [be, lose] = nodes.length === 1 ? ["is", "loses"] : ["are", "lose"];
  return loss === 100
    ? `${nodes.join(", ")} ${be} cut off from the other nodes`
    : `${nodes.join(", ")} ${lose} ${loss}% of the packets to and from the other nodes`;
}
