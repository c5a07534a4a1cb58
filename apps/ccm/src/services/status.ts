import { isIPv6 } from "node:net";
import type { PortMapping } from "@kindred/core";
import { byFamily, type Addresses } from "../balancer/addresses.ts";
import type { LoadBalancerIngress, Service } from "../kubernetes/objects.ts";
import type { Settings } from "./settings.ts";

/** Says where the Service's ports are on the host. */
export const PUBLISHED_ANNOTATION = "kindred/published";

export function ingressOf(service: Service): readonly LoadBalancerIngress[] {
  return service.status?.loadBalancer?.ingress ?? [];
}

export function advertised(service: Service): Addresses {
  return byFamily(ingressOf(service).map(({ ip }) => ip));
}

/** The status to write, or `undefined` if the Service already has it. */
export function planIngress(
  service: Service,
  settings: Settings,
  addresses: Addresses,
): LoadBalancerIngress[] | undefined {
  const ports = settings.ports.map(({ port, protocol }) => ({ port, protocol: protocol.toUpperCase() }));
  const ingress = settings.families.map((family) => ({ ip: addresses[family], ipMode: "VIP", ports }));
  return summary(ingress) === summary(ingressOf(service)) ? undefined : ingress;
}

/** Older servers drop `ipMode`, and mean VIP. */
function summary(ingress: readonly LoadBalancerIngress[]): string {
  return JSON.stringify(
    ingress.map(({ ip, ipMode = "VIP", ports = [] }) => [
      ip,
      ipMode,
      ports.map(({ port, protocol }) => [port, protocol]),
    ]),
  );
}

/** As in `80/TCP=127.0.0.1:8080`, in the Service's order. */
export function describePublished({ ports }: Settings, mappings: readonly PortMapping[]): string {
  const entries = ports.flatMap(({ port, protocol }) => {
    const found = mappings.find((mapping) => mapping.containerPort === port && mapping.protocol === protocol);
    if (found?.hostPort === undefined) return [];
    const host = isIPv6(found.hostAddress) ? `[${found.hostAddress}]` : found.hostAddress || "0.0.0.0";
    return `${port}/${protocol.toUpperCase()}=${host}:${found.hostPort}`;
  });
  return entries.join(",");
}
