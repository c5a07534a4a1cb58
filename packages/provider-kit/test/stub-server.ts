import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { scratchDirectory } from "./stub-client.ts";

/** Serves on a socket of its own, and resolves with the address. */
export async function stubServer(listener: RequestListener) {
  const path = join(scratchDirectory(), "engine.sock");
  const server = createServer(listener).listen(path);
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `unix://${path}`;
}
