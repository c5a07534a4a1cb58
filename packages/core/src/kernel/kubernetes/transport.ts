import { Agent, request as httpsRequest, type RequestOptions } from "node:https";
import { Duplex, PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import { type ConnectionOptions, createSecureContext, connect as tlsConnect, TLSSocket } from "node:tls";
import type { Cancel } from "../../base/cancel.ts";
import { race } from "../../base/concurrency.ts";
import { poll, sleep } from "../../base/wait.ts";
import type { Node } from "../../contract/cluster.ts";
import { API_PORT } from "../../contract/names.ts";
import type { Command } from "../../contract/provider/index.ts";
import type { Endpoint } from "../cluster/credentials.ts";

export interface Credentials {
  readonly ca: Buffer;
  readonly certificate: Buffer;
  readonly key: Buffer;
}

export interface HttpRequest {
  readonly method: string;
  readonly path: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string | undefined;
}

export interface HttpReply {
  readonly status: number;
  readonly body: string;
}

/** Rejects only when there is no reply. */
export type Transport = (request: HttpRequest, options: Cancel) => Promise<HttpReply>;

const CONNECT_TIMEOUT_MS = 3000;
// kubectl gives a handshake as long. A proxy or a relay may take a connection, and then neither answer nor end it.
const HANDSHAKE_TIMEOUT_MS = 10_000;
const LAST_BYTES_MS = 1000;
// Longer than the API server's own limit of a minute, so that its explanation arrives first.
const REPLY_TIMEOUT_MS = 70_000;

function tlsOptions({ ca, certificate, key }: Credentials): ConnectionOptions {
  // Every API server's certificate holds this name, whatever address it is reached by.
  return { secureContext: createSecureContext({ ca, cert: certificate, key }), servername: "kubernetes" };
}

/** Reaches the API server through its published port. */
export function directTransport(endpoint: Endpoint, credentials: Credentials): Transport & Disposable {
  const agent = new Agent({ keepAlive: true, maxSockets: 64, ...tlsOptions(credentials) });
  const transport: Transport = (request, { signal }) => send(request, { ...endpoint, agent, signal });
  return Object.assign(transport, { [Symbol.dispose]: () => agent.destroy() });
}

const RELAY = `exec 3<>/dev/tcp/localhost/$0 || exit; cat <&0 >&3 & cat <&3 & wait -n; kill $(jobs -p)`;

/** Carries one connection to a control plane's API server through the engine, until either side ends it. */
export async function relayToApiServer(
  node: Node,
  streams: Required<Pick<Command, "stdin" | "stdout">>,
  options: Cancel = {},
): Promise<void> {
  await relayToPort(node, { ...streams, port: API_PORT }, options);
}

/** Carries one connection to any port on a node's loopback. */
export async function relayToPort(
  node: Node,
  { port, ...streams }: Required<Pick<Command, "stdin" | "stdout">> & { readonly port: number },
  options: Cancel = {},
): Promise<void> {
  await node.exec({ argv: ["bash", "-c", RELAY, String(port)], ...streams }, options);
}

/** Reaches the API server through the engine, for when the published port is out of this machine's reach. */
export function tunnelTransport(node: Node, credentials: Credentials): Transport {
  return async (request, { signal }) => {
    const [stdin, stdout] = [new PassThrough(), new PassThrough()];
    const relay = relayToApiServer(node, { stdin, stdout }, { signal });
    const socket = Duplex.from({ readable: stdout, writable: stdin }).on("error", () => undefined);
    const closed = relay.then(
      () => stdout.end(),
      (error: unknown) => socket.destroy(error as Error),
    );
    const createConnection = (): Duplex => tlsConnect({ socket, ...tlsOptions(credentials) });
    // TLS does not always notice that a stream has ended before its handshake, and would wait for a reply.
    const hungUp = async (signal: AbortSignal): Promise<never> => {
      await poll(() => Promise.resolve(stdout.writableEnded), { signal, intervalMs: 100 });
      await sleep(LAST_BYTES_MS, { signal });
      throw new Error("the node closed the connection");
    };
    try {
      return await race(
        [(signal) => send(request, { host: "kubernetes", createConnection, signal }), hungUp],
        { signal },
      );
    } finally {
      stdin.end();
      stdout.resume();
      await closed;
    }
  };
}

function send({ body, ...request }: HttpRequest, options: RequestOptions): Promise<HttpReply> {
  const timers: NodeJS.Timeout[] = [];
  return new Promise<HttpReply>((resolve, reject) => {
    const length = body === undefined ? {} : { "content-length": Buffer.byteLength(body) };
    const outgoing = httpsRequest(
      { ...options, ...request, headers: { ...request.headers, ...length } },
      (reply) => {
        text(reply).then((content) => resolve({ status: reply.statusCode ?? 0, body: content }), reject);
      },
    );
    const giveUp = (ms: number): NodeJS.Timeout => {
      const timer = setTimeout(() => outgoing.destroy(new Error("timed out")), ms);
      timers.push(timer);
      return timer;
    };
    giveUp(REPLY_TIMEOUT_MS);
    outgoing.once("socket", (socket) => {
      const expect = (event: string, ms: number): void => {
        const timer = giveUp(ms);
        socket.once(event, () => clearTimeout(timer));
      };
      if (socket.connecting && options.agent) expect("connect", CONNECT_TIMEOUT_MS);
      if (socket instanceof TLSSocket && !socket.authorized) expect("secureConnect", HANDSHAKE_TIMEOUT_MS);
    });
    outgoing.on("error", reject).end(body);
    // Not on "close", which a tunnelled request may never emit. Its timer would keep the process alive.
  }).finally(() => timers.forEach(clearTimeout));
}
