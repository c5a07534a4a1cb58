// An engine in a virtual machine relies on a forwarder, which opens its published ports on this machine.
// Some forwarders, such as Lima's, follow the engine seconds late, and never report that a port is taken.
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { connect, isIPv6, type Socket } from "node:net";
import { release } from "node:os";
import type { Cancel } from "../../base/cancel.ts";
import { hasCode, KindredError } from "../../base/errors.ts";
import { pollFor, sleep } from "../../base/wait.ts";
import type { PublishedPort } from "../../contract/ports.ts";
import type { Command, CommandResult, EngineInfo } from "../../contract/provider/index.ts";
import countArrivals from "./scripts/count-arrivals.sh";

/** Whether the engine's ports reach this machine through a forwarder. */
export function forwardsPorts({ capabilities, kernel }: EngineInfo): boolean {
  if (!capabilities.publishesLocally || kernel === undefined) return false;
  // docker calls the release 6.12-amd64 6.12.0-amd64.
  const padded = release().replace(/^\d+\.\d+(?![.\d])/, "$&.0");
  return process.platform !== "linux" || ![release(), padded].includes(kernel);
}

/** Whether host ports below 1024 are by default closed to whoever opens them for the engine. */
export function closesLowPorts(engine: EngineInfo, address = "127.0.0.1"): boolean {
  if (engine.rootless) return true;
  // Windows has no such rule, and macOS lets anyone listen on all addresses at once.
  if (process.platform === "win32") return false;
  if (process.platform === "darwin" && ["0.0.0.0", "::"].includes(address)) return false;
  return forwardsPorts(engine) && process.getuid?.() !== 0;
}

export type HostPort = Pick<PublishedPort, "address" | "hostPort" | "protocol">;

/** How long a forwarder is given to follow the engine. */
export const FORWARDING_LIMIT_MS = 30_000;
const KNOCK_LIMIT_MS = 1000;
const KNOCK_INTERVAL_MS = 150;
/** After so many knocks that were taken and never arrived, it is another program that takes them. */
const MOST_LOST_KNOCKS = 12;
const LOOPBACK: Readonly<Record<string, string>> = { "": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1" };

/**
 * Knocks at a host port until its container counts the knock, and so tells where the port leads. A knock is a
 * connection or a datagram.
 * `run` runs a command in that container. One that has no iptables is believed as soon as the port opens.
 */
export async function tracePort(
  port: HostPort & Pick<PublishedPort, "nodePort">,
  run: (command: Command) => Promise<CommandResult>,
  { signal, timeoutMs }: Cancel & { readonly timeoutMs: number },
): Promise<"container" | "another-program" | "nowhere"> {
  // Node.js cannot open an SCTP socket.
  if (port.protocol === "sctp") return "container";
  const count = async (): Promise<number | undefined> => {
    const argv = ["bash", "-c", countArrivals, "count-arrivals", port.protocol, String(port.nodePort)];
    const { exitCode, stdout } = await run({ argv });
    const counts = exitCode === 0 ? stdout.match(/\d+/g) : undefined;
    return counts?.reduce((sum, each) => sum + Number(each), 0);
  };
  const deadline = performance.now() + timeoutMs;
  const before = await count();
  let lost = 0;
  while (lost < MOST_LOST_KNOCKS) {
    // The user's server gets the knock, so a connection is silent at first. A forwarder may wait for a first byte, though.
    if (await knock(port, lost < MOST_LOST_KNOCKS / 2 ? "" : "\n")) {
      if (before === undefined || (await count()) !== before) return "container";
      lost++;
    } else if (performance.now() >= deadline) return "nowhere";
    await sleep(KNOCK_INTERVAL_MS, { signal });
  }
  return "another-program";
}

/** The error for a port that `tracePort` has found to lead elsewhere. */
export function portFailure(port: HostPort, end: "another-program" | "nowhere"): KindredError {
  const name = describePort(port);
  if (end === "another-program") {
    return new KindredError("PORT_IN_USE", `${name} leads to another program`, {
      remedy: `Stop the program that holds port ${port.hostPort}, or choose another port. A cluster that runs takes its port back after a stop and a start.`,
    });
  }
  return new KindredError(
    "PORT_NOT_FORWARDED",
    `the engine's virtual machine does not forward ${name} to this machine`,
    {
      remedy:
        port.protocol === "udp"
          ? "Some forward only TCP. Turn on its forwarding of UDP, or do without this port."
          : "Restart the virtual machine, or choose another host port.",
    },
  );
}

export function describePort({ address, hostPort, protocol }: HostPort): string {
  return `${isIPv6(address) ? `[${address}]` : address}:${hostPort}/${protocol}`;
}

/** Waits for the forwarder to let go of a port whose container is gone. If it stays open, another program has it. */
export async function whenClosed(port: HostPort, { signal }: Cancel): Promise<void> {
  const isClosed = async (): Promise<boolean> => !(await knock(port));
  await pollFor(isClosed, { signal, timeoutMs: FORWARDING_LIMIT_MS / 2, intervalMs: KNOCK_INTERVAL_MS });
}

/** Whether something takes a connection or a datagram at the port. Unlike a bind, it cannot get in a forwarder's way. */
export async function knock({ address, hostPort, protocol }: HostPort, tcpPayload = ""): Promise<boolean> {
  const host = LOOPBACK[address] ?? address;
  if (protocol === "tcp") {
    const socket = await open(host, hostPort);
    socket?.end(tcpPayload, () => socket.destroy());
    return socket !== undefined;
  }
  const socket = createSocket(isIPv6(host) ? "udp6" : "udp4");
  // Never empty: a server such as socat takes that for the end of its input, and answers nobody afterwards.
  socket.on("connect", () => socket.send("\n", (error) => error && socket.emit("error", error)));
  socket.connect(hostPort, host);
  // A closed port answers with an error, and an open one need not answer at all.
  const [refusal] = await once(socket, "error", { signal: AbortSignal.timeout(KNOCK_INTERVAL_MS) }).then(
    (errors: unknown[]) => errors,
    () => [],
  );
  socket.close();
  return refusal === undefined;
}

/** Whether a TCP port hangs up at once, as a forwarder does until it notices that its container is gone. */
export async function hangsUp({ address, hostPort }: HostPort): Promise<boolean> {
  const socket = await open(LOOPBACK[address] ?? address, hostPort);
  if (!socket || socket.destroyed) return socket !== undefined;
  return new Promise((resolve) => {
    const stays = (): void => {
      resolve(false);
      socket.destroy();
    };
    socket.setTimeout(KNOCK_LIMIT_MS, stays).once("data", stays);
    socket.once("close", () => resolve(true));
  });
}

function open(host: string, port: number): Promise<Socket | undefined> {
  return new Promise((resolve) => {
    const socket = connect({ host, port });
    const timer = setTimeout(() => socket.destroy(), KNOCK_LIMIT_MS);
    const settle = (result?: Socket): void => {
      clearTimeout(timer);
      resolve(result);
    };
    // A reset means that the port took the connection, and hung up before this process heard of it.
    socket.on("error", (error) => settle(hasCode(error, "ECONNRESET") ? socket : undefined));
    socket.once("connect", () => settle(socket)).once("close", () => settle());
  });
}
