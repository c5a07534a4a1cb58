import { randomInt } from "node:crypto";
import { createServer } from "node:net";
import type { Cancel } from "../../base/cancel.ts";
import { hasCode, KindredError } from "../../base/errors.ts";
import { CLUSTER_LABEL, OWNER_LABEL, SET_ASIDE_SUFFIX } from "../../contract/names.ts";
import type { ContainerSpec, EngineInfo, PortMapping, Provider } from "../../contract/provider/index.ts";
import { ANY_STABLE_PORT } from "../../plan/containers.ts";
import { prunedAmong } from "./notes.ts";

// Below the ephemeral range, where an outgoing connection could take the port first, and below NodePorts.
const PORTS = { from: 20_000, count: 10_000 };
// It shares no factor with the count, so every port comes up, and it soon leaves a block of taken ones.
const STRIDE = 1237;
const ATTEMPTS = 200;

// A port is bound only once its container starts, and looks free until then. Counting on never gives one out twice.
let turn = randomInt(PORTS.count);

interface Picking extends Cancel {
  readonly provider: Provider;
  readonly engine: EngineInfo;
  /** Ports that containers yet to be created ask for by number. */
  readonly namedPorts?: readonly number[] | undefined;
}

/** Gives a number to each host port that is planned without one, unless the engine is to pick it. */
export async function assignHostPorts(
  spec: ContainerSpec,
  { provider, engine, namedPorts = [], signal }: Picking,
): Promise<ContainerSpec> {
  const isOpen = ({ hostPort }: PortMapping): boolean =>
    hostPort === undefined ? !engine.capabilities.picksHostPorts : hostPort === ANY_STABLE_PORT;
  if (!spec.ports?.some(isOpen)) return { ...spec, ports: spec.ports ?? [] };
  const avoided = [...namedPorts, ...(await portsOfClusters(provider, { signal }))];
  const ports: PortMapping[] = [];
  for (const port of spec.ports)
    ports.push(isOpen(port) ? { ...port, hostPort: await freePort(port.hostAddress, avoided) } : port);
  return { ...spec, ports };
}

/** The host ports of every cluster on the engine. A stopped or pruned cluster's look free, but it needs them to start. */
export async function portsOfClusters(provider: Provider, options: Cancel): Promise<number[]> {
  const [all, volumes] = await Promise.all([
    provider.containers.list({}, options),
    provider.volumes.list({ [OWNER_LABEL]: "" }, options),
  ]);
  const ids = all
    .filter(
      (each) =>
        (CLUSTER_LABEL in each.labels || OWNER_LABEL in each.labels) && !each.name.endsWith(SET_ASIDE_SUFFIX),
    )
    .map(({ id }) => id);
  const containers = ids.length === 0 ? [] : await provider.containers.inspect(ids, options);
  return [...containers, ...prunedAmong(volumes, all)].flatMap(({ ports }) =>
    ports.flatMap(({ hostPort }) => hostPort ?? []),
  );
}

async function freePort(address: string, avoided: readonly number[]): Promise<number> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const port = PORTS.from + ((turn++ * STRIDE) % PORTS.count);
    if (!avoided.includes(port) && !(await isTaken(address, port))) return port;
  }
  throw new KindredError("PORT_IN_USE", `found no free port on ${address}`, {
    remedy: "Set the port in the config.",
  });
}

/** An address that is not this machine's belongs to a remote engine, whose ports cannot be seen from here. */
function isTaken(host: string, port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer();
    server.once("error", (error) => resolve(hasCode(error, "EADDRINUSE", "EACCES")));
    server.listen({ host, port }, () => server.close(() => resolve(false)));
  });
}
