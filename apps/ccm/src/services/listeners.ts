import { KindredError } from "@kindred/core";
import { byFamily, type Addresses, type Family } from "../balancer/addresses.ts";
import type { Listener } from "../balancer/routing.ts";
import { INVALID_OBJECT } from "../control/queue.ts";
import type { Endpoint, EndpointSlice, NodeObject } from "../kubernetes/objects.ts";
import { machineOf, takesTraffic, type Machine } from "../nodes/facts.ts";
import type { Settings } from "./settings.ts";

/** The addresses of the nodes that take traffic, by their Node's name. */
export type Backends = ReadonlyMap<string, Addresses>;

/** The engine knows of a stopped or moved node long before Kubernetes does. */
export function planBackends(nodes: readonly NodeObject[], machines: readonly Machine[]): Backends {
  const backends = new Map<string, Addresses>();
  for (const node of nodes.filter(takesTraffic)) {
    const { running, network } = machineOf(node, machines) ?? {};
    if (running) backends.set(node.metadata?.name ?? "", byFamily([network?.ipv4, network?.ipv6]));
  }
  return backends;
}

export interface Surroundings {
  /** The balancer's. */
  readonly addresses: Addresses;
  readonly backends: Backends;
  /** The Service's. */
  readonly slices: readonly EndpointSlice[];
}

export function planListeners(settings: Settings, { addresses, backends, slices }: Surroundings): Listener[] {
  return settings.families.flatMap((family) => {
    const address = addresses[family];
    if (address === undefined) {
      throw new KindredError(INVALID_OBJECT, `the cluster's network has no ${family} subnet`, {
        remedy: "Remove that family from the Service's ipFamilies.",
      });
    }
    const ranges = settings.sourceRanges.filter((range) => range.family === family).map(({ text }) => text);
    return settings.ports.map(({ name, port, protocol }) => {
      const endpoints = (): Endpoint[] => endpointsOf(slices, family, name);
      const names = settings.local ? hostsOf(endpoints(), backends) : [...backends.keys()];
      return {
        family,
        address,
        protocol,
        port,
        nodes: names.flatMap((node) => backends.get(node)?.[family] ?? []).sort(),
        sourceRanges: settings.sourceRanges.length > 0 ? ranges : undefined,
        affinitySeconds: settings.affinitySeconds,
      };
    });
  });
}

function endpointsOf(slices: readonly EndpointSlice[], family: Family, portName: string): Endpoint[] {
  // The server sends null for an empty list.
  return slices
    .filter(({ addressType }) => addressType.toLowerCase() === family)
    .filter(({ ports }) => ports?.some(({ name = "" }) => name === portName))
    .flatMap(({ endpoints }) => (endpoints as Endpoint[] | null) ?? []);
}

/** A node once for each of its pods. Terminating pods that still serve count only if none is ready. */
function hostsOf(endpoints: readonly Endpoint[], backends: Backends): string[] {
  const reachable = endpoints.filter(({ nodeName = "" }) => backends.has(nodeName));
  const ready = reachable.filter(({ conditions }) => conditions?.ready !== false);
  const chosen =
    ready.length > 0 ? ready : reachable.filter(({ conditions }) => conditions?.serving === true);
  return chosen.flatMap(({ nodeName }) => nodeName ?? []);
}

/** Whether the Service has pods that are ready, yet nothing can reach them. */
export function isStranded(listeners: readonly Listener[], slices: readonly EndpointSlice[]): boolean {
  const endpoints = slices.flatMap(({ endpoints }) => (endpoints as Endpoint[] | null) ?? []);
  return (
    listeners.every(({ nodes }) => nodes.length === 0) &&
    endpoints.some(({ conditions }) => conditions?.ready)
  );
}
