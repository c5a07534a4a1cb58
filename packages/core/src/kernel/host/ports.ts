import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer, isIPv6 } from "node:net";
import { hasCode } from "../../base/errors.ts";
import { pollFor } from "../../base/wait.ts";
import type { ClusterConfig } from "../../contract/config.ts";
import type { Check } from "../../contract/operations.ts";
import type { EngineInfo, PortMapping } from "../../contract/provider/index.ts";
import { type FixedPort, fixedPorts } from "../../plan/containers.ts";
import { verdictsOf } from "./checks.ts";
import { forwardsPorts, hangsUp, knock } from "./port-forwarding.ts";

const { ok, skipped, warning, failed } = verdictsOf("ports");
/** How long a forwarder may still hold the port of a container that is gone. */
const RELEASE_LIMIT_MS = 8000;

/** Tries each host port that the config names, apart from those that the cluster itself `holds`. */
export async function checkPorts(
  cluster: ClusterConfig,
  engine: EngineInfo,
  holds: readonly Pick<PortMapping, "hostPort">[] = [],
  addonKeys: ReadonlyMap<number, string> = new Map(),
): Promise<Check[]> {
  // Node.js cannot open an SCTP socket.
  const testable = fixedPorts(cluster).filter(({ protocol }) => protocol !== "SCTP");
  const ports = testable.map((fixed) => {
    const key = addonKeys.get(fixed.port);
    return key === undefined ? fixed : { ...fixed, setting: `the ports of "${key}"` };
  });
  if (ports.length === 0) return [ok("The config names no host ports")];
  if (!engine.capabilities.publishesLocally) {
    return [skipped("The engine publishes ports on another machine")];
  }
  const problems: Check[] = [];
  // One at a time, or two of these binds could collide with each other.
  for (const port of ports) {
    if (holds.some(({ hostPort }) => hostPort === port.port)) continue;
    const problem = await checkPort(port, engine);
    if (problem) problems.push(problem);
  }
  return problems.length > 0 ? problems : [ok("No host port in the config is taken")];
}

/** Resolves with what keeps the engine from opening a port, as far as this machine can tell. */
export async function checkPort(port: FixedPort, engine: EngineInfo): Promise<Check | undefined> {
  if (!engine.capabilities.publishesLocally) return undefined;
  const isForwarded = forwardsPorts(engine);
  const tcp = { address: port.address, hostPort: port.port, protocol: "tcp" } as const;
  const refusal = (): Promise<unknown> => bind(port).catch((error: unknown) => error);
  if (isForwarded) {
    const isStillHeld = async (): Promise<boolean> =>
      port.protocol === "TCP" ? hangsUp(tcp) : hasCode(await refusal(), "EADDRINUSE");
    await pollFor(async () => !(await isStillHeld()), { timeoutMs: RELEASE_LIMIT_MS, intervalMs: 200 });
  }
  const error = await refusal();
  // A port that is too low for this user gives EACCES even when it is taken. And macOS lets a bind to one
  // address pass while another program listens on all.
  const mayBeTaken = port.protocol === "TCP" && (hasCode(error, "EACCES") || (isForwarded && !error));
  return explain(mayBeTaken && (await knock(tcp)) ? { code: "EADDRINUSE" } : error, port, engine);
}

async function bind({ address, port, protocol }: FixedPort): Promise<void> {
  const ipv6Only = isIPv6(address);
  const socket =
    protocol === "UDP"
      ? createSocket({ type: ipv6Only ? "udp6" : "udp4", ipv6Only }).bind({ address, port, exclusive: true })
      : createServer((client) => client.destroy()).listen({ host: address, port, ipv6Only, exclusive: true });
  try {
    await once(socket, "listening");
  } finally {
    await new Promise((resolve) => socket.close(() => resolve(undefined)));
  }
}

function explain(error: unknown, fixed: FixedPort, engine: EngineInfo): Check | undefined {
  const { address, port, protocol, setting } = fixed;
  const name = `Host port ${port}/${protocol.toLowerCase()} on ${address}`;
  if (hasCode(error, "EADDRINUSE")) {
    const remedy = `Stop the program or cluster that holds port ${port}, or change ${setting}.`;
    return failed(`${name} is already in use`, remedy);
  }
  if (hasCode(error, "EADDRNOTAVAIL", "EAFNOSUPPORT")) {
    const remedy = `Change the address that goes with ${setting}.`;
    return warning(`${name} is not on an address of this machine`, remedy);
  }
  // A rootful engine can open ports that this process cannot.
  if (hasCode(error, "EACCES") && engine.rootless) {
    const remedy = `Run "sudo sysctl net.ipv4.ip_unprivileged_port_start=${port}", or change ${setting}.`;
    return warning(`${name} is too low for a rootless engine to open`, remedy);
  }
  return undefined;
}
