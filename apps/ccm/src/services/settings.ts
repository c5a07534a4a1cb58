import { KindredError } from "@kindred/core";
import {
  parseAddress,
  parseRange,
  type Address,
  type Addresses,
  type Family,
} from "../balancer/addresses.ts";
import { protocol } from "../balancer/literals.ts";
import type { Port, WantedPort } from "../balancer/publishers.ts";
import { INVALID_OBJECT } from "../control/queue.ts";
import type { Service } from "../kubernetes/objects.ts";

export const HOST_PORTS_ANNOTATION = "kindred/host-ports";
const SOURCE_RANGES_ANNOTATION = "service.beta.kubernetes.io/load-balancer-source-ranges";
const DEFAULT_AFFINITY_SECONDS = 10_800;

/** What a Service asks of its load balancer, checked. */
export interface Settings {
  readonly families: readonly Family[];
  readonly ports: readonly (Port & { readonly name: string })[];
  readonly required: Addresses;
  readonly local: boolean;
  /** Empty admits everyone. */
  readonly sourceRanges: readonly Address[];
  readonly affinitySeconds: number | undefined;
}

export function readSettings({ metadata: { annotations = {} } = {}, spec = {} }: Service): Settings {
  const families = (spec.ipFamilies ?? ["IPv4"]).map((family) => (family === "IPv6" ? "ipv6" : "ipv4"));
  const ranges = spec.loadBalancerSourceRanges?.length
    ? spec.loadBalancerSourceRanges
    : (annotations[SOURCE_RANGES_ANNOTATION]?.split(",") ?? []);
  return {
    families,
    ports: (spec.ports ?? []).map(({ name = "", port, protocol: text = "TCP" }) => ({
      name,
      port,
      protocol: protocol(text.toLowerCase()),
    })),
    required: readRequired(spec.loadBalancerIP, families),
    local: spec.externalTrafficPolicy === "Local",
    sourceRanges: filled(ranges).map(
      (text) =>
        parseRange(text) ?? invalid(`the source range "${text}" is not a CIDR`, "Write it as 192.0.2.0/24."),
    ),
    affinitySeconds:
      spec.sessionAffinity === "ClientIP"
        ? (spec.sessionAffinityConfig?.clientIP?.timeoutSeconds ?? DEFAULT_AFFINITY_SECONDS)
        : undefined,
  };
}

function readRequired(text: string | undefined, families: readonly Family[]): Addresses {
  if (!text) return {};
  const address = parseAddress(text);
  if (address && families.includes(address.family)) return { [address.family]: address.text };
  return invalid(
    `loadBalancerIP "${text}" is not an address of the Service's IP families`,
    "Correct it, or remove it.",
  );
}

/** Reads `HOST:PORT,HOST:PORT`. It is apart from the settings, so that a mistake here stops only publishing. */
export function readHostPorts(text: string | undefined, ports: readonly Port[]): WantedPort[] {
  const hostPorts = new Map<number, number>();
  for (const pair of filled(text?.split(",") ?? [])) {
    const refuse = (fault: string): never =>
      invalid(
        `"${pair}" in ${HOST_PORTS_ANNOTATION} ${fault}`,
        'Give host and Service ports as in "8080:80,8443:443".',
      );
    const [host = 0, port = 0] = /^(\d+):(\d+)$/.exec(pair)?.slice(1).map(Number) ?? [];
    if (host < 1 || host > 65_535) refuse("is not a pair of ports");
    if (!ports.some((known) => known.port === port)) refuse("names a port that the Service lacks");
    if (hostPorts.has(port) || [...hostPorts.values()].includes(host)) refuse("repeats a port");
    hostPorts.set(port, host);
  }
  return ports.map(({ port, protocol }) => ({ port, protocol, hostPort: hostPorts.get(port) }));
}

function filled(texts: readonly string[]): string[] {
  return texts.map((text) => text.trim()).filter(Boolean);
}

function invalid(message: string, remedy: string): never {
  throw new KindredError(INVALID_OBJECT, message, { remedy });
}
