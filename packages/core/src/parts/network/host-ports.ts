import { randomInt } from "node:crypto";
import { createServer } from "node:net";
import { hasCode, KindredError } from "../../base/errors.ts";
import type { ContainerSpec, EngineInfo, PortMapping } from "../../contract/provider/index.ts";
import { ANY_STABLE_PORT } from "../../plan/containers.ts";

// Below the ephemeral range, where an outgoing connection could take the port first, and below NodePorts.
const PORTS = { from: 20_000, count: 10_000 };
// It shares no factor with the count, so every port comes up, and it soon leaves a block of taken ones.
const STRIDE = 1237;
const ATTEMPTS = 200;

// A port is bound only once its container starts, and looks free until then. Counting on never gives one out twice.
let turn = randomInt(PORTS.count);

/** Gives a number to each host port that is planned without one, unless the engine is to pick it. */
export async function assignHostPorts(
  spec: ContainerSpec,
  engine: EngineInfo,
  namedPorts: readonly number[],
): Promise<ContainerSpec> {
  const ports: PortMapping[] = [];
  for (const port of spec.ports ?? []) {
    const open =
      port.hostPort === undefined ? !engine.capabilities.picksHostPorts : port.hostPort === ANY_STABLE_PORT;
    ports.push(open ? { ...port, hostPort: await freePort(port.hostAddress, namedPorts) } : port);
  }
  return { ...spec, ports };
}

async function freePort(address: string, namedPorts: readonly number[]): Promise<number> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const port = PORTS.from + ((turn++ * STRIDE) % PORTS.count);
    if (!namedPorts.includes(port) && !(await isTaken(address, port))) return port;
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
