// The iptables rules of one node that is cut off. They stand before the node's NAT on the way out and on the way in,
// so they see the addresses of pods and nodes, and never those of Services. They ignore a connection's state.
import { addressAt, cidrOf, parseAddress, parseCidr } from "../../base/ip.ts";
import type { Node } from "../../contract/cluster.ts";
import { API_PORT } from "../../contract/names.ts";
import { controlPlanesOf, type Side, type Sides } from "./sides.ts";

export const KUBELET_PORT = 10250;

export type Family = 4 | 6;

/** What a node knows of where pods are. */
export interface PodNetwork {
  readonly subnets: readonly string[];
  readonly routes: readonly { readonly range: string; readonly via: string }[];
}

export interface Position {
  readonly node: Node;
  readonly sides: Sides;
  readonly balancer: Node | undefined;
  readonly pods: PodNetwork;
}

/** Some traffic with the other side, by the options that match it on its way in and out. */
interface Traffic {
  readonly incoming: string;
  readonly outgoing: string;
  readonly loss: number;
}

/** The input of `iptables-restore --noflush`. A control plane on the main side gets only the balancer's refusal. */
export function rulesOf(position: Position, family: Family): string {
  const { node, sides, balancer } = position;
  const own = sides.cutOff.find(({ nodes }) => nodes.includes(node));
  const balancers = node.role === "control-plane" && balancer ? addressesOf([balancer], family) : [];
  const traffic = own ? [...spared(sides, balancers, family), ...withOthers(position, own, family)] : [];
  return [
    "*mangle",
    ":KINDRED-CUT-IN - [0:0]",
    ":KINDRED-CUT-OUT - [0:0]",
    ...traffic.flatMap(({ incoming, loss }) => dropping(`-A KINDRED-CUT-IN ${incoming}`, loss)),
    ...traffic.flatMap(({ outgoing, loss }) => dropping(`-A KINDRED-CUT-OUT ${outgoing}`, loss)),
    "COMMIT",
    "*filter",
    ":KINDRED-CUT - [0:0]",
    // A reset has the balancer try another server at once. With silence, each kubectl would first wait for seconds.
    ...balancers.map(
      (address) =>
        `-A KINDRED-CUT -s ${address} -p tcp --dport ${API_PORT} -j REJECT --reject-with tcp-reset`,
    ),
    "COMMIT",
    "",
  ].join("\n");
}

/** What passes any partition. */
function spared({ main }: Sides, balancers: readonly string[], family: Family): Traffic[] {
  const toPort = (port: number) => (address: string) => ({
    incoming: `-s ${address} -p tcp --dport ${port}`,
    outgoing: `-d ${address} -p tcp --sport ${port}`,
    loss: 0,
  });
  // Neighbour discovery is to IPv6 what ARP is to IPv4, and that passes too.
  const discovery = (family === 6 ? ["neighbour-solicitation", "neighbour-advertisement"] : [])
    .map((type) => `-p ipv6-icmp --icmpv6-type ${type}`)
    .map((match) => ({ incoming: match, outgoing: match, loss: 0 }));
  return [
    ...discovery,
    // These go on to be refused.
    ...balancers.map(toPort(API_PORT)),
    // `kubectl logs` and `exec` go this way.
    ...addressesOf(controlPlanesOf(main.nodes), family).map(toPort(KUBELET_PORT)),
  ];
}

function withOthers({ node, sides, balancer, pods }: Position, own: Side, family: Family): Traffic[] {
  const withRanges = (ranges: readonly string[], loss: number): Traffic[] =>
    ranges.map((range) => ({ incoming: `-s ${range}`, outgoing: `-d ${range}`, loss }));
  const withNodes = (nodes: readonly Node[], loss: number): Traffic[] => {
    const addresses = addressesOf(nodes, family);
    const routed = pods.routes.filter(({ via }) => addresses.includes(canonical(via, family) ?? ""));
    return withRanges(
      [
        ...addresses,
        ...inFamily(
          family,
          routed.map(({ range }) => range),
        ),
      ],
      loss,
    );
  };
  // The main side drops nothing itself. Any other side drops its own share.
  const lossToMain = Math.max(own.loss, sides.main.loss);
  return [
    ...withNodes(
      own.nodes.filter((other) => other !== node),
      0,
    ),
    ...sides.cutOff.flatMap((side) => (side === own ? [] : withNodes(side.nodes, own.loss))),
    ...withNodes([...sides.main.nodes, ...(balancer ? [balancer] : [])], lossToMain),
    // This takes in the pods of nodes that join later, which is always on the main side.
    ...withRanges(inFamily(family, pods.subnets), lossToMain),
  ];
}

/** A packet meets one draw at most, since it leaves the chain at the first match. */
function dropping(rule: string, loss: number): string[] {
  if (loss === 100) return [`${rule} -j DROP`];
  const share = `-m statistic --mode random --probability ${(loss / 100).toFixed(8)}`;
  return [...(loss > 0 ? [`${rule} ${share} -j DROP`] : []), `${rule} -j RETURN`];
}

export function addressesOf(nodes: readonly Pick<Node, "network">[], family: Family): string[] {
  return nodes.flatMap(({ network }) => canonical(network[`ipv${family}`] ?? "", family) ?? []);
}

// Only what parses as an address or a range gets into a rule.
function canonical(text: string, family: Family): string | undefined {
  const address = parseAddress(text);
  return address?.family === family ? addressAt(address) : undefined;
}

function inFamily(family: Family, texts: readonly string[]): string[] {
  const ranges = texts.flatMap((text) => parseCidr(text) ?? parseAddress(text) ?? []);
  return ranges.filter((range) => range.family === family).map(cidrOf);
}
