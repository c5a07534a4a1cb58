import { hasCode, type Container, type PortMapping } from "@kindred/core";
import { forwardingRuleset } from "@kindred/core/addon";
import { digest } from "../digest.ts";
import type { Helpers, HelperSetup } from "./helpers.ts";
import { REQUEST_LABEL } from "./labels.ts";

const PORT_ATTEMPTS = 4;
// Below the ranges that kernels use for outgoing connections, and that Kubernetes uses for node ports.
const SPARE_PORTS = { first: 20_000, count: 10_000 };

export interface Port {
  readonly port: number;
  readonly protocol: PortMapping["protocol"];
}

export interface WantedPort extends Port {
  /** The host port that the user asked for. */
  readonly hostPort?: number | undefined;
}

export interface PublishRequest {
  readonly service: string;
  readonly setup: HelperSetup;
  /** The Service's IPv4 address. */
  readonly address: string;
  readonly listenAddress: string;
  readonly ports: readonly WantedPort[];
}

/** Engines fix published ports at creation, so they go on a second container, which a port change replaces. */
export async function publish(
  helpers: Helpers,
  request: PublishRequest,
  signal: AbortSignal,
): Promise<readonly PortMapping[]> {
  const publisher = await ensurePublisher(helpers, request, signal);
  await helpers.load(publisher, forwardingRuleset(request.address, request.ports), signal);
  return publisher.ports;
}

/**
 * The host ports of one attempt: first those that were in use or else the Service's own, and after that spare
 * ones. These are hashed, not left to the engine, so that they are the same after a restart.
 */
export function planHostPorts(
  { service, ports, listenAddress }: Pick<PublishRequest, "service" | "ports" | "listenAddress">,
  former: readonly PortMapping[],
  attempt: number,
): PortMapping[] {
  return ports.map(({ port, protocol, hostPort }) => {
    const kept = former.find((mapping) => mapping.containerPort === port && mapping.protocol === protocol);
    const hash = Number.parseInt(digest([service, port, attempt], 8), 16);
    const spare = SPARE_PORTS.first + (hash % SPARE_PORTS.count);
    const chosen =
      attempt === 0 ? (kept?.hostPort ?? port) : attempt === 1 ? (kept?.hostPort ?? spare) : spare;
    return { containerPort: port, protocol, hostAddress: listenAddress, hostPort: hostPort ?? chosen };
  });
}

async function ensurePublisher(
  helpers: Helpers,
  request: PublishRequest,
  signal: AbortSignal,
): Promise<Container> {
  const { service, setup, ports, listenAddress } = request;
  const wanted = digest([setup.network, listenAddress, ports], 16);
  const found = await helpers.find("ports", service, signal);
  if (found?.labels[REQUEST_LABEL] === wanted) {
    const running = found.running
      ? found
      : await helpers.start("ports", service, signal).catch(() => undefined);
    if (running) return running;
  }
  if (found) await helpers.remove("ports", service, signal);

  const spec = helpers.spec("ports", service, setup);
  const labels = { ...spec.labels, [REQUEST_LABEL]: wanted };
  const free = ports.some(({ hostPort }) => hostPort === undefined);
  for (let attempt = 0; ; attempt++) {
    try {
      const mappings = planHostPorts({ ...request, service: spec.name }, found?.ports ?? [], attempt);
      await helpers.provider.containers.create({ ...spec, labels, ports: mappings }, { signal });
      return await helpers.start("ports", service, signal);
    } catch (error) {
      if (!hasCode(error, "NAME_IN_USE")) await helpers.remove("ports", service, signal);
      // A rootless engine that may not bind a low port says so with no particular code.
      if (!free || attempt === PORT_ATTEMPTS || !hasCode(error, "PORT_IN_USE", "ENGINE_ERROR")) throw error;
    }
  }
}
