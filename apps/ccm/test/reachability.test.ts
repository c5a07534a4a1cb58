import { once } from "node:events";
import { createServer } from "node:net";
import { expect, test } from "vitest";
import { isReachable } from "../src/kubernetes/reachability.ts";

test("a server that says nothing is reachable, even if this process stalls past the limit", async () => {
  const server = createServer((socket) => socket.on("error", () => undefined).resume()).listen(
    0,
    "127.0.0.1",
  );
  await once(server, "listening");
  const { port } = server.address();

  const reachable = isReachable("127.0.0.1", port, 20);
  process.nextTick(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100));
  expect(await reachable).toBe(true);

  await once(server.close(), "close");
  expect(await isReachable("127.0.0.1", port, 30_000)).toBe(false);
});
