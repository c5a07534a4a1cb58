import { once } from "node:events";
import { createServer as createHttpsServer } from "node:https";
import { createServer } from "node:net";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { directTransport, tunnelTransport } from "../../../src/kernel/kubernetes/transport.ts";
import { TLS } from "../../world/certificate.ts";

const credentials = { ca: TLS.cert, certificate: TLS.cert, key: TLS.key };
const ping = { method: "GET", path: "/livez/ping", headers: {} };

beforeEach(() => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] }));
afterEach(() => void vi.useRealTimers());

async function transportTo(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  const transport = directTransport({ host: "127.0.0.1", port: server.address().port }, credentials);
  onTestFinished(() => {
    transport[Symbol.dispose]();
    server.close();
  });
  return transport;
}

test("gives up after ten seconds on a port that takes the connection and stays silent", async () => {
  const server = createServer();
  const reply = (await transportTo(server))(ping, {});
  const [socket] = await once(server, "connection");
  await once(socket, "data");
  vi.advanceTimersByTime(10_000);
  await expect(reply).rejects.toThrow("timed out");
});

test("gives up as soon on a relay that stays silent", async () => {
  let heard;
  const hasHeard = new Promise((resolve) => (heard = resolve));
  const node = {
    exec: ({ stdin }) => new Promise((resolve) => stdin.on("data", heard).on("close", resolve)),
  };
  const reply = tunnelTransport(node, credentials)(ping, {});
  const outcome = reply.catch((error) => error.message);
  await hasHeard;
  await vi.advanceTimersByTimeAsync(10_000);
  expect(await outcome).toBe("timed out");
});

test("fails at once when the engine cannot run the relay", async () => {
  const node = { exec: () => Promise.reject(new Error("no exec")) };
  await expect(tunnelTransport(node, credentials)(ping, {})).rejects.toThrow("no exec");
});

test("waits longer for a reply, on a new connection and on a used one", async () => {
  const server = createHttpsServer(TLS, (_, response) => {
    vi.advanceTimersByTime(60_000);
    response.end("ok");
  });
  const transport = await transportTo(server);
  expect(await transport(ping, {})).toEqual({ status: 200, body: "ok" });
  expect(await transport(ping, {})).toEqual({ status: 200, body: "ok" });
});
