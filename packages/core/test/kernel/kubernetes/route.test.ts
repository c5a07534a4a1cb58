import { once } from "node:events";
import { connect, createServer } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { connectApi } from "../../../src/kernel/kubernetes/api.ts";
import { stubApiServer } from "../../world/api-server.ts";
import { ADMIN_CONF } from "../../world/certificate.ts";

/** A control plane that is starting, behind a balancer that passes connections on while `admits` says so. */
async function behindBalancer(admits) {
  const server = await stubApiServer();
  const relay = (input, output) => {
    const socket = connect(server.port, "127.0.0.1").on("error", () => undefined);
    input.pipe(socket).pipe(output, { end: false });
    return once(socket, "close");
  };
  const balancer = createServer((client) => {
    client.on("error", () => undefined);
    if (admits()) relay(client, client).finally(() => client.destroy());
    else client.destroy();
  });
  await once(balancer.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void balancer.close());
  const ports = [
    { containerPort: 6443, protocol: "tcp", hostAddress: "127.0.0.1", hostPort: balancer.address().port },
  ];
  const members = {
    controlPlane: { exec: ({ stdin, stdout }) => relay(stdin, stdout) },
    balancer: { container: { ports } },
  };
  return { server, api: await connectApi(members, { kubeconfig: ADMIN_CONF, isStarting: true }) };
}

const untilAnswered = (api) => vi.waitFor(() => api.request({ path: "/readyz" }), { timeout: 30_000 });

test("a balancer that waits for a server to be healthy is not taken to be out of reach", async () => {
  let isHealthy = false;
  const { server, api } = await behindBalancer(() => isHealthy);
  server.refuses = (_, path) => {
    if (path !== "/healthz") return false;
    isHealthy = true;
    return true;
  };
  await untilAnswered(api);
  expect(api.isDirect()).toBe(true);
});

test("a healthy server is reached through the engine if its balancer never answers", async () => {
  const { api } = await behindBalancer(() => false);
  await untilAnswered(api);
  expect(api.isDirect()).toBe(false);
});
