import { overlaps, parseCidr } from "../../base/ip.ts";
import type { Networking } from "../../contract/config.ts";
import type { Check } from "../../contract/operations.ts";
import type { Network } from "../../contract/provider/index.ts";
import { verdictsOf } from "./checks.ts";
import type { HostNetwork, Route } from "./routes.ts";

const { ok, skipped, warning, failed } = verdictsOf("subnets");
const MOVE_NETWORK = "set network.subnet, under a new network.name, in the config's Extensions document";

/** Gives a warning for each route that a subnet of the nodes overlaps, apart from those of their own bridge. */
export function routeClashes(nodeSubnets: readonly string[], routes: readonly Route[]): Check[] {
  const own = routes.filter(
    ({ cidr, bridge }) => bridge && nodeSubnets.some((subnet) => sameRange(subnet, cidr)),
  );
  const others = routes.filter((route) => !own.some(({ device }) => device === route.device));
  return nodeSubnets.flatMap((subnet) =>
    others
      .filter(({ cidr }) => clash(subnet, cidr))
      .map(({ cidr, device }) =>
        warning(
          `The nodes' subnet ${subnet} overlaps the route to ${cidr} on ${device}, so one will hide the other`,
          `To move the nodes to a free range, ${MOVE_NETWORK}.`,
        ),
      ),
  );
}

export interface SubnetFacts {
  /** The cluster's network, if it exists yet. */
  readonly network: Network | undefined;
  readonly configuredSubnet: string | undefined;
  readonly networking: Pick<Networking, "podSubnet" | "serviceSubnet">;
  /** Absent when they could not be read. */
  readonly routes: readonly Route[] | undefined;
}

export function checkSubnets({ network, configuredSubnet, networking, routes }: SubnetFacts): Check[] {
  const subnets = network?.subnets.map(({ cidr }) => cidr) ?? (configuredSubnet ? [configuredSubnet] : []);
  if (network && configuredSubnet && !subnets.some((subnet) => sameRange(subnet, configuredSubnet))) {
    const message = `Network "${network.name}" exists with ${subnets.join(", ")}, not ${configuredSubnet}`;
    const remedy = "Choose another network.name, drop network.subnet, or remove that network.";
    return [failed(message, remedy)];
  }
  if (subnets.length === 0) {
    return [ok("The network does not exist yet, and the engine will pick a free subnet")];
  }

  const clashes = [
    ...subnets.flatMap((subnet) => rangeClashes(subnet, networking)),
    ...routeClashes(subnets, routes ?? []),
  ];
  const list = subnets.join(", ");
  if (!routes)
    return [...clashes, skipped(`The routes of the engine's machine could not be compared with ${list}`)];
  return clashes.length > 0 ? clashes : [ok(`No route, pod range or service range overlaps ${list}`)];
}

export function checkIpv6(ipFamily: Networking["ipFamily"], host: HostNetwork | undefined): Check[] {
  if (ipFamily === "ipv4") return [];
  const { ok, skipped, warning, failed } = verdictsOf("ipv6");
  if (!host) return [skipped("Whether the engine's machine has IPv6 could not be read")];
  if (host.ipv6 === "enabled") return [ok("The engine's machine has IPv6")];
  const message = `IPv6 is ${host.ipv6} on the engine's machine, and ipFamily ${ipFamily} needs it`;
  // Some engines turn IPv6 on for their own bridges.
  return host.ipv6 === "disabled"
    ? [warning(message, 'Run "sudo sysctl net.ipv6.conf.all.disable_ipv6=0" there, or use ipFamily ipv4.')]
    : [failed(message, "Boot it without the kernel option ipv6.disable=1, or use ipFamily ipv4.")];
}

function rangeClashes(subnet: string, networking: SubnetFacts["networking"]): Check[] {
  return (["podSubnet", "serviceSubnet"] as const).flatMap((key) =>
    networking[key]
      .split(",")
      .filter((range) => clash(subnet, range))
      .map((range) =>
        warning(
          `The nodes' subnet ${subnet} overlaps networking.${key} ${range}, so traffic will go astray`,
          `Change networking.${key}, or ${MOVE_NETWORK}.`,
        ),
      ),
  );
}

function clash(left: string, right: string): boolean {
  const [a, b] = [left, right.trim()].map(parseCidr);
  return a !== undefined && b !== undefined && overlaps(a, b);
}

function sameRange(left: string, right: string): boolean {
  return clash(left, right) && parseCidr(left)?.size === parseCidr(right)?.size;
}
