import { messageOf, parseReport, type Network, type NetworkSpec } from "@kindred/provider-kit";
import ipaddr from "ipaddr.js";
import * as z from "zod/mini";

const map = z.nullish(z.record(z.string(), z.string()));
const LeaseRange = z.object({ start_ip: z.optional(z.string()), end_ip: z.optional(z.string()) });
const Report = z.object({
  name: z.string(),
  id: z.string(),
  driver: z.string(),
  internal: z.optional(z.boolean()),
  labels: map,
  options: map,
  network_interface: z.optional(z.string()),
  dns_enabled: z.optional(z.boolean()),
  network_dns_servers: z.nullish(z.array(z.string())),
  routes: z.nullish(z.array(z.unknown())),
  ipam_options: map,
  subnets: z.nullish(
    z.array(
      z.object({ subnet: z.string(), gateway: z.optional(z.string()), lease_range: z.nullish(LeaseRange) }),
    ),
  ),
});

export function readNetwork(report: unknown): Network {
  const parsed = parseReport(Report, report);
  const { name, id, driver, internal = false, labels, options, subnets } = parsed;
  return {
    id,
    name,
    driver,
    internal,
    labels: labels ?? {},
    options: options ?? {},
    hasDefaultSettings: hasDefaultSettings(parsed),
    subnets: (subnets ?? []).map(({ subnet, gateway, lease_range: range }) => ({
      cidr: subnet,
      gateway,
      dynamicRange: range?.start_ip && range.end_ip ? enclosingCidr(range.start_ip, range.end_ip) : undefined,
    })),
  };
}

function hasDefaultSettings(report: z.infer<typeof Report>): boolean {
  return (
    report.driver === "bridge" &&
    report.dns_enabled === true &&
    /^(cni-)?podman\d+$/.test(report.network_interface ?? "") &&
    Object.values(report.ipam_options ?? {}).every((driver) => driver === "host-local") &&
    [report.options, report.routes, report.network_dns_servers].every(
      (set) => Object.keys(set ?? {}).length === 0,
    )
  );
}

/** The body with which podman's own API creates a network. */
export function networkBody({ name, subnets, labels, options, internal }: NetworkSpec): unknown {
  return {
    name,
    driver: "bridge",
    dns_enabled: true,
    ipv6_enabled: subnets.some(({ cidr }) => cidr.includes(":")),
    internal,
    labels,
    options,
    subnets: subnets.map(({ cidr, gateway, dynamicRange }) => ({
      subnet: cidr,
      gateway,
      lease_range: dynamicRange === undefined ? undefined : leaseRange(dynamicRange),
    })),
  };
}

/** As podman's client does, leaves out the range's first address. */
export function leaseRange(cidr: string): Required<z.infer<typeof LeaseRange>> {
  const family = cidr.includes(":") ? ipaddr.IPv6 : ipaddr.IPv4;
  const start = family.networkAddressFromCIDR(cidr).toByteArray();
  start.push((start.pop() ?? 0) | 1);
  return {
    start_ip: ipaddr.fromByteArray(start).toString(),
    end_ip: family.broadcastAddressFromCIDR(cidr).toString(),
  };
}

/** The smallest CIDR that holds both addresses. */
export function enclosingCidr(first: string, last: string): string {
  const [start, end] = [ipaddr.parse(first), ipaddr.parse(last)];
  const family = start.kind() === "ipv6" ? ipaddr.IPv6 : ipaddr.IPv4;
  let bits = start.toByteArray().length * 8;
  while (!start.match(end, bits)) bits--;
  return `${family.networkAddressFromCIDR(`${first}/${bits}`).toString()}/${bits}`;
}

/** For `.catch()` on a reattachment. podman finds a network by name at each start, so one that it lists will do. */
export function unlessAttached(error: unknown): void {
  if (!/already (connected|attached)|network already exists/i.test(messageOf(error))) throw error;
}
