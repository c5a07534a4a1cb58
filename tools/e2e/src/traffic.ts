// Clients for the servers of `serverPod`, which greet with their name and the address that they see.
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { connect, isIPv6 } from "node:net";

const LIMIT_MS = 2000;

export interface Target {
  readonly host: string;
  readonly port?: number;
  readonly protocol?: "TCP" | "UDP";
  readonly localAddress?: string;
  readonly localPort?: number;
  readonly limitMs?: number;
}

export interface Greeting {
  readonly pod: string;
  readonly client: string;
}

export interface Conversation extends Greeting, Disposable {
  echo(text: string): Promise<string>;
}

/** Rejects unless a server answers. */
export async function ask(target: Target): Promise<Greeting> {
  if (target.protocol === "UDP") return askByUdp(target);
  using conversation = await converse(target);
  return { pod: conversation.pod, client: conversation.client };
}

/** Whether any of three tries is answered. */
export async function answers(target: Target): Promise<boolean> {
  const tries = await Promise.allSettled([ask(target), ask(target), ask(target)]);
  return tries.some(({ status }) => status === "fulfilled");
}

/** The pods that answer so many requests, one after another. Rejects if one goes unanswered. */
export async function podsBehind(target: Target, requests = 15): Promise<string[]> {
  const pods = new Set<string>();
  for (let count = 0; count < requests; count++) pods.add((await ask({ limitMs: 10_000, ...target })).pod);
  return [...pods].sort();
}

/** A TCP connection that stays open. */
export async function converse({
  host,
  port = 80,
  localAddress,
  limitMs = LIMIT_MS,
}: Target): Promise<Conversation> {
  const socket = connect({ host, port, localAddress }).on("error", () => undefined);
  const read = async (ms: number): Promise<string> => {
    try {
      return String((await once(socket, "data", { signal: AbortSignal.timeout(ms) }))[0]);
    } catch (error) {
      socket.destroy();
      throw new Error(`No answer from ${host} on TCP port ${port}: ${String(error)}`, { cause: error });
    }
  };
  return {
    ...parseGreeting(await read(limitMs)),
    echo(text) {
      socket.write(text);
      return read(10_000);
    },
    [Symbol.dispose]: () => void socket.destroy(),
  };
}

async function askByUdp({
  host,
  port = 80,
  localAddress,
  localPort,
  limitMs = LIMIT_MS,
}: Target): Promise<Greeting> {
  const socket = createSocket(isIPv6(host) ? "udp6" : "udp4");
  try {
    await once(socket.bind({ address: localAddress, port: localPort }), "listening");
    socket.send("hello\n", port, host);
    return parseGreeting(
      String((await once(socket, "message", { signal: AbortSignal.timeout(limitMs) }))[0]),
    );
  } catch (error) {
    throw new Error(`No answer from ${host} on UDP port ${port}: ${String(error)}`, { cause: error });
  } finally {
    socket.close();
  }
}

export function parseGreeting(text: string): Greeting {
  const [pod = "", client = ""] = text.trim().split(" ");
  return { pod, client };
}
