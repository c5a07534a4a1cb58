import { connect } from "node:http2";
import { Duplex, PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import { connect as tlsConnect } from "node:tls";
import type { Cancel } from "../../base/cancel.ts";
import type { Node } from "../../contract/cluster.ts";
import { type Credentials, type HttpReply, relayToPort } from "./transport.ts";

const WINDOW_BYTES = 1 << 22;
/** Node.js refuses new requests beyond 10, and each of many at once may carry 2. */
const MEGABYTES_IN_FLIGHT = 1024;

/** One connection to a server on a node's loopback, through the engine, for many requests at once. */
export interface Session {
  /** With a body, it is a POST. Rejects only when there is no reply. */
  request(path: string, options: Cancel & { readonly body?: string }): Promise<HttpReply>;
  close(): Promise<void>;
}

export interface Server {
  readonly port: number;
  /** A name in its certificate. */
  readonly servername: string;
  readonly credentials: Credentials;
}

export function openSession(node: Node, { port, servername, credentials }: Server): Session {
  const { ca, certificate: cert, key } = credentials;
  const [stdin, stdout] = [new PassThrough(), new PassThrough()];
  const socket = Duplex.from({ readable: stdout, writable: stdin }).on("error", () => undefined);
  const session = connect(`https://${servername}`, {
    createConnection: () => tlsConnect({ socket, servername, ca, cert, key, ALPNProtocols: ["h2"] }),
    settings: { initialWindowSize: WINDOW_BYTES },
    maxSessionMemory: MEGABYTES_IN_FLIGHT,
  });
  let failure: unknown;
  session.on("error", (error: Error) => (failure ??= error));
  session.once("connect", () => session.destroyed || session.setLocalWindowSize(WINDOW_BYTES));
  const relay = relayToPort(node, { port, stdin, stdout })
    .then(() => new Error("the node closed the connection"))
    .catch((error: unknown) => error as Error)
    .then((error) => session.destroy(error));

  return {
    async request(path, { body, signal }) {
      try {
        const headers = { ":path": path, ":method": body === undefined ? "GET" : "POST" };
        const stream = session.request(headers, { signal });
        let status: number | undefined;
        stream.once("response", (reply) => (status = reply[":status"])).end(body);
        const content = await text(stream);
        if (status === undefined) throw new Error("the connection ended");
        return { status, body: content };
      } catch (error) {
        signal?.throwIfAborted();
        throw failure ?? error;
      }
    },
    async close() {
      session.destroy();
      stdin.end();
      stdout.resume();
      await relay;
    },
  };
}
