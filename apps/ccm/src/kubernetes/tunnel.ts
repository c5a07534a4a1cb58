import { once } from "node:events";
import { createServer, type AddressInfo, type Socket } from "node:net";
import type { Node } from "@kindred/core";
import { relayToApiServer } from "@kindred/core/addon";

/** A loopback port that leads, through the engine, to a control plane's API server. TLS runs end to end. */
export async function openTunnel(node: Node): Promise<{ readonly server: string } & Disposable> {
  const sockets = new Set<Socket>();
  const listener = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    const close = (): void => {
      sockets.delete(socket);
      socket.destroy();
    };
    socket.on("error", close);
    // A socket that fails must look like one that ended, so that the relay exits in the node too.
    async function* input(): AsyncGenerator<Uint8Array> {
      try {
        yield* socket;
      } catch {
        return;
      }
    }
    relayToApiServer(node, { stdin: input(), stdout: socket }).then(close, close);
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  return {
    server: `https://127.0.0.1:${(listener.address() as AddressInfo).port}`,
    [Symbol.dispose]() {
      listener.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
