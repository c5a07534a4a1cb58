// A balancer owns the Service's address, but takes no packet for itself. It marks each one with a node,
// and a routing table per mark sends it on unchanged. kube-proxy does the rest, and replies go straight back.
import { type Chain, type Ruleset, rulesetTable } from "@kindred/core/addon";
import { digest } from "../digest.ts";
import { outermost, type Family } from "./addresses.ts";
import * as literal from "./literals.ts";

/** One port of a Service, on one of its addresses. */
export interface Listener {
  readonly family: Family;
  readonly address: string;
  readonly protocol: literal.Protocol;
  readonly port: number;
  /** The addresses of the nodes that take new flows. One that is listed twice gets twice the share. */
  readonly nodes: readonly string[];
  /** Who may connect. Absent admits everyone, and empty admits nobody. */
  readonly sourceRanges?: readonly string[] | undefined;
  /** For how long a client keeps to one node. */
  readonly affinitySeconds?: number | undefined;
}

const HEADER = { ipv4: "ip", ipv6: "ip6" } as const;

// nftables 1.0.6, in Debian 12 node images, aborts on a key of over 16 bytes. So an IPv6 client is remembered by a
// hash of its address, which waits in the packet's priority: nft allows no hash in a key, and nothing here reads that.
const CLIENT = {
  ipv4: { maps: "ipv4", type: "ipv4_addr", key: "ip saddr", prepare: [] },
  ipv6: {
    maps: "ipv6_hashed",
    type: "classid",
    key: "meta priority",
    prepare: ["meta priority set jhash ip6 saddr mod 0xffffffff seed 0x1"],
  },
} as const;

// A flow that is forgotten is hashed again, and so finds its node unless the nodes have changed since.
const MAPS = Object.values(CLIENT).flatMap(({ maps, type }) => {
  const client = `${type} . inet_proto . inet_service`;
  const rest = "mark; flags dynamic, timeout; timeout 1h;";
  return [
    `map ${maps}_flows { type ${client} . inet_service : ${rest} size 65535; }`,
    `map ${maps}_clients { type ${client} : ${rest} size 4095; }`,
  ];
});

export function routingRuleset(listeners: readonly Listener[], extraAddresses: readonly string[]): Ruleset {
  const steer: Chain = {
    name: "steer",
    hook: "type filter hook prerouting priority -300",
    rules: [
      // Replies never pass here, so tracking is useless. Naming its state has fragments reassembled first.
      ...new Set(listeners.map((listener) => `${destination(listener)} notrack`)),
      "ct state != untracked accept",
      // A node whose kube-proxy does not know the address yet sends the packet back, and would do so with each
      // retry of that connection. Refusing it here lets the client fail at once, and not after minutes.
      "ip ttl < 4 accept",
      "ip6 hoplimit < 4 accept",
      ...listeners.map((listener) => {
        const { protocol, port } = listener;
        const match = `${literal.protocol(protocol)} dport ${literal.whole(port)}`;
        return `${destination(listener)} ${match} goto ${chainName(listener)}`;
      }),
    ],
  };
  const ports = listeners.map((listener) => ({
    name: chainName(listener),
    rules: [
      ...admit(listener),
      ...CLIENT[listener.family].prepare,
      ...keepNode(listener),
      ...pickNode(listener),
    ],
  }));
  const routes = listeners.flatMap(({ family, nodes }) =>
    nodes.map((node) => `route ${family} ${literal.address(node, family)} ${markOf(node)}`),
  );
  const addresses = extraAddresses.map((address) => `address ipv4 ${literal.address(address, "ipv4")}`);
  return { table: rulesetTable([...ports, steer], MAPS), steps: [...addresses, ...new Set(routes)] };
}

/** Also the number of the node's routing table. Flows remember it, so it depends on nothing but the node. */
export function markOf(node: string): number {
  return 0x1000_0000 + Number.parseInt(digest(node, 7), 16);
}

function admit({ family, sourceRanges }: Listener): string[] {
  if (sourceRanges === undefined) return [];
  const ranges = outermost(sourceRanges.map((range) => literal.range(range, family)));
  return [ranges.length === 0 ? "drop" : `${HEADER[family]} saddr != { ${ranges.join(", ")} } drop`];
}

/** A connection stays on its node to the end. UDP has no end, so it stays only while the node is eligible. */
function keepNode(listener: Listener): string[] {
  const flows = memory(listener, "flows");
  if (listener.protocol === "tcp") {
    return [
      `tcp flags & (syn | ack) == syn ${flows.forget}`,
      flows.recall,
      `meta mark != 0 ${flows.keep} accept`,
    ];
  }
  if (listener.nodes.length === 0) return [];
  return [flows.recall, `${eligible(listener)} ${flows.keep} accept`, flows.forget];
}

/** With no node the packet stays unmarked, and the balancer's own kernel refuses it at once. */
function pickNode(listener: Listener): string[] {
  const { family, nodes, affinitySeconds } = listener;
  if (nodes.length === 0) return [];
  const flows = memory(listener, "flows");
  const shares = nodes.map((node, index) => `${index} : ${markOf(node)}`).join(", ");
  const hash = (key: string): string =>
    nodes.length === 1
      ? `meta mark set ${nodes.map(markOf).join()}`
      : `meta mark set jhash ${key} mod ${nodes.length} seed 0x1 map { ${shares} }`;
  if (affinitySeconds === undefined) return [hash(`${HEADER[family]} saddr . th sport`), flows.keep];

  const clients = memory(listener, "clients", ` timeout ${literal.whole(affinitySeconds)}s`);
  return [
    clients.recall,
    `${eligible(listener)} ${clients.keep} ${flows.keep} accept`,
    clients.forget,
    hash(`${HEADER[family]} saddr`),
    `${clients.keep} ${flows.keep}`,
  ];
}

function memory(
  { family }: Listener,
  kind: "flows" | "clients",
  timeout = "",
): Record<"recall" | "keep" | "forget", string> {
  const map = `@${CLIENT[family].maps}_${kind}`;
  const key = `${CLIENT[family].key} . meta l4proto . th dport${kind === "flows" ? " . th sport" : ""}`;
  return {
    recall: `meta mark set ${key} map ${map}`,
    keep: `update ${map} { ${key}${timeout} : meta mark }`,
    forget: `delete ${map} { ${key} : meta mark }`,
  };
}

function eligible({ nodes }: Listener): string {
  return `meta mark { ${[...new Set(nodes)].map(markOf).join(", ")} }`;
}

function destination({ family, address }: Listener): string {
  return `${HEADER[family]} daddr ${literal.address(address, family)}`;
}

function chainName({ family, protocol, port }: Listener): string {
  return `${family}_${literal.protocol(protocol)}_${literal.whole(port)}`;
}
