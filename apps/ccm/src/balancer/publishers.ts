import { type Container, type EngineInfo, hasCode, KindredError, type PortMapping } from "@kindred/core";
import { forwardingRuleset } from "@kindred/core/addon";
import {
  checkPort,
  forwardsPorts,
  ignoring,
  portFailure,
  portsOfClusters,
  tracePort,
} from "@kindred/core/internal";
import { digest } from "../digest.ts";
import type { Helpers, HelperSetup } from "./helpers.ts";
import { REQUEST_LABEL } from "./labels.ts";

const PORT_ATTEMPTS = 4;
/** A port that a forwarder opens later still is found by a retry. */
const FORWARDING_WAIT_MS = 8000;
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
  readonly engine: EngineInfo;
  /** The Service's IPv4 address. */
  readonly address: string;
  readonly listenAddress: string;
  readonly ports: readonly WantedPort[];
}

export interface Published {
  /** The host ports that lead to the Service. */
  readonly open: readonly PortMapping[];
  /** Why another does not yet. */
  readonly fault?: KindredError | undefined;
}

/** Engines fix published ports at creation, so they go on a second container, which a port change replaces. */
export async function publish(
  helpers: Helpers,
  request: PublishRequest,
  signal: AbortSignal,
): Promise<Published> {
  const { service, setup, ports, listenAddress } = request;
  const wanted = digest([setup.network, listenAddress, ports], 16);
  const found = await helpers.find("ports", service, signal);
  if (found?.labels[REQUEST_LABEL] === wanted) {
    const running = found.running
      ? found
      : await helpers.start("ports", service, signal).catch(() => undefined);
    const published =
      running && (await connect(helpers, running, request, signal).catch(ignoring("PORT_IN_USE")));
    if (published) return published;
  }
  if (found) await helpers.remove("ports", service, signal);

  const spec = helpers.spec("ports", service, setup);
  const labels = { ...spec.labels, [REQUEST_LABEL]: wanted };
  const free = ports.some(({ hostPort }) => hostPort === undefined);
  for (let attempt = 0; ; attempt++) {
    try {
      const mappings = planHostPorts({ ...request, service: spec.name }, found?.ports ?? [], attempt);
      await checkFree(helpers, mappings, request, signal);
      await helpers.provider.containers.create({ ...spec, labels, ports: mappings }, { signal });
      return await connect(helpers, await helpers.start("ports", service, signal), request, signal);
    } catch (error) {
      if (!hasCode(error, "NAME_IN_USE")) await helpers.remove("ports", service, signal);
      // Not every engine that may not bind a low port says so in words that its provider knows.
      const moves = hasCode(error, "PORT_IN_USE", "PORT_DENIED", "ENGINE_ERROR");
      if (!free || attempt === PORT_ATTEMPTS || !moves) throw error;
    }
  }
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

/** Refuses the ports that the engine would take for free: a stopped cluster's, and those beyond its forwarder. */
async function checkFree(
  { provider }: Helpers,
  mappings: readonly PortMapping[],
  { engine, ports }: PublishRequest,
  signal: AbortSignal,
): Promise<void> {
  for (const { hostAddress: address, hostPort: port = 0, protocol } of mappings) {
    const isSpare = !ports.some((wanted) => (wanted.hostPort ?? wanted.port) === port);
    if (isSpare && (await portsOfClusters(provider, { signal })).includes(port))
      throw new KindredError("PORT_IN_USE", `host port ${port} is another container's`);
    if (!forwardsPorts(engine) || protocol === "sctp") continue;
    const setting = "the annotation kindred/host-ports";
    const problem = await checkPort(
      { address, port, protocol: protocol === "udp" ? "UDP" : "TCP", setting },
      engine,
    );
    if (problem?.status === "failed") throw new KindredError("PORT_IN_USE", problem.message, problem);
  }
}

/** Points a running publisher at its Service. Rejects with `PORT_IN_USE` if a host port leads to another program. */
async function connect(
  helpers: Helpers,
  publisher: Container,
  { engine, address, ports }: PublishRequest,
  signal: AbortSignal,
): Promise<Published> {
  await helpers.load(publisher, forwardingRuleset(address, ports), signal);
  if (!forwardsPorts(engine)) return { open: publisher.ports };
  const traced = helpers.tracedPorts(publisher);
  const keyOf = ({ hostPort, protocol }: PortMapping): string => `${hostPort}/${protocol}`;
  const deadline = performance.now() + FORWARDING_WAIT_MS;
  let fault: KindredError | undefined;
  for (const mapping of publisher.ports.filter((each) => !traced.has(keyOf(each)))) {
    const { hostAddress, hostPort = 0, protocol, containerPort } = mapping;
    const port = { address: hostAddress, hostPort, protocol, nodePort: containerPort };
    const end = await tracePort(
      port,
      (command) => helpers.provider.containers.exec(publisher.id, command, { signal }),
      {
        signal,
        timeoutMs: deadline - performance.now(),
      },
    );
    if (end === "another-program") throw portFailure(port, end);
    if (end === "container") traced.add(keyOf(mapping));
    else fault = portFailure(port, end);
  }
  return { open: publisher.ports.filter((each) => traced.has(keyOf(each))), fault };
}
