import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { KindredError } from "@kindred/core";
import { messageOf } from "@kindred/core/internal";
import type { Registry } from "prom-client";

export interface ListenAddress {
  readonly host: string;
  readonly port: number;
}

/** `faults` lists what keeps the process from being ready. */
export async function serveTelemetry(
  { host, port }: ListenAddress,
  registry: Registry,
  faults: () => readonly string[],
): Promise<Server> {
  async function answer(path: string | undefined): Promise<[status: number, body: string, type?: string]> {
    if (path === "/metrics") return [200, await registry.metrics(), registry.contentType];
    if (path === "/readyz" && faults().length > 0) return [503, `${faults().join("\n")}\n`];
    if (path === "/readyz" || path === "/healthz") return [200, "ok\n"];
    return [404, "Try /healthz, /readyz or /metrics.\n"];
  }
  const server = createServer((request, response) => {
    answer(request.url?.split("?")[0]).then(
      ([status, body, type = "text/plain"]) => response.writeHead(status, { "content-type": type }).end(body),
      (error: unknown) => response.writeHead(500).end(messageOf(error)),
    );
  });
  await once(server.listen(port, host), "listening").catch((cause: unknown) => {
    throw new KindredError("PORT_IN_USE", `cannot serve metrics: ${messageOf(cause)}`, {
      cause,
      remedy: "Give --metrics-address a free port on an address of this machine.",
    });
  });
  return server;
}
