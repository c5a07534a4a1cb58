import { networkInterfaces } from "node:os";
import { addressOfBytes, cidrOf, rangeOf } from "../../base/ip.ts";

/** A range of addresses that a machine already reaches somehow. */
export interface Route {
  readonly cidr: string;
  readonly device: string;
  /** It leads to a bridge, which may be the one that the engine made for the nodes. */
  readonly bridge: boolean;
}

/** What a container on the engine machine's own network sees of it. */
export interface HostNetwork {
  readonly routes: readonly Route[];
  readonly ipv6: "enabled" | "disabled" | "absent";
}

export const HOST_NETWORK_ARGV = [
  "sh",
  "-c",
  "cat /proc/net/route /proc/net/ipv6_route; grep -H . /proc/sys/net/ipv6/conf/default/disable_ipv6; ls -d /sys/class/net/*/bridge",
];

/** Shorter prefixes are default routes, which VPNs often write as two halves. */
const SHORTEST_PREFIX = 7;

export function parseHostNetwork(output: string): HostNetwork {
  const bridges = new Set(
    [...output.matchAll(/^\/sys\/class\/net\/(.+)\/bridge$/gm)].map(([, device]) => device),
  );
  const address = (bytes: Buffer): string => addressOfBytes([...bytes]);
  // The kernel prints IPv4 addresses in its own byte order.
  const ipv4 = (hex = ""): string => address(Buffer.from(hex, "hex").reverse());
  const routes = [
    ...[...output.matchAll(/^(\S+)\t([\dA-F]{8})\t(?:\S+\t){5}([\dA-F]{8})\t/gm)].map(
      ([, device = "", base, mask]) => ({
        device,
        base: ipv4(base),
        bits: rangeOf(ipv4(mask)).first.toString(2).replaceAll("0", "").length,
      }),
    ),
    ...[...output.matchAll(/^([\da-f]{32}) ([\da-f]{2}) .* (\S+)$/gm)].map(
      ([, base = "", bits = "", device = ""]) => ({
        device,
        base: address(Buffer.from(base, "hex")),
        bits: parseInt(bits, 16),
      }),
    ),
  ];
  const disabled = /disable_ipv6:(\d)/.exec(output)?.[1];
  return {
    routes: routes
      .filter(({ device, bits }) => device !== "lo" && bits >= SHORTEST_PREFIX)
      .map(({ device, base, bits }) => ({ cidr: `${base}/${bits}`, device, bridge: bridges.has(device) })),
    ipv6: disabled === undefined ? "absent" : disabled === "0" ? "enabled" : "disabled",
  };
}

/** The networks that this machine is directly on. An engine's bridge holds the first address of its subnet. */
export function attachedNetworks(interfaces = networkInterfaces()): Route[] {
  return Object.entries(interfaces).flatMap(([device, addresses = []]) =>
    addresses.flatMap(({ cidr, internal }) => {
      if (internal || cidr === null) return [];
      const range = rangeOf(cidr);
      return [
        { cidr: cidrOf(range), device, bridge: rangeOf(cidr.replace(/\/.*/, "")).first === range.first + 1n },
      ];
    }),
  );
}
