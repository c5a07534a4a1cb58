// An engine in a virtual machine, whose forwarder these tests play.
import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { sleep } from "../../../src/base/wait.ts";
import { checkPort } from "../../../src/kernel/host/ports.ts";
import { knock, tracePort } from "../../../src/kernel/host/port-forwarding.ts";
import { assignHostPorts } from "../../../src/kernel/cluster/host-ports.ts";
import { IMAGE, world } from "../../world/world.ts";

const address = "127.0.0.1";
const IN_MACHINE = { kernel: "of a virtual machine", capabilities: { publishesLocally: true } };

async function listening(onConnection, port = 0) {
  const server = createServer((client) => onConnection(client.on("error", () => undefined).resume()));
  await once(server.listen(port, address), "listening");
  onTestFinished(() => void server.close());
  return { server, port: { address, hostPort: server.address().port, protocol: "tcp", nodePort: 80 } };
}

async function closedPort() {
  const { server, port } = await listening(() => undefined);
  await once(server.close(), "close");
  return port;
}

const counting = (count) => async () => ({ exitCode: 0, stdout: `${count()}\n`, stderr: "" });

test("a port that opens late is traced to the container that counts its packets", async () => {
  const port = await closedPort();
  let arrivals = 0;
  const traced = tracePort(
    port,
    counting(() => arrivals),
    { timeoutMs: 60_000 },
  );
  await sleep(300, {});
  await listening(() => arrivals++, port.hostPort);
  expect(await traced).toBe("container");
});

test("a port that answers, while nothing arrives, is another program's", { timeout: 30_000 }, async () => {
  const { port } = await listening(() => undefined);
  expect(
    await tracePort(
      port,
      counting(() => 7),
      { timeoutMs: 60_000 },
    ),
  ).toBe("another-program");
});

test("a port that never opens leads nowhere", async () => {
  expect(
    await tracePort(
      await closedPort(),
      counting(() => 0),
      { timeoutMs: 0 },
    ),
  ).toBe("nowhere");
});

test("a container that cannot count is believed once its port opens", async () => {
  const { port } = await listening(() => undefined);
  expect(
    await tracePort(
      port,
      counting(() => ""),
      { timeoutMs: 60_000 },
    ),
  ).toBe("container");
});

test(
  "a port is free once the forwarder lets go of it, and taken if a server has it",
  { timeout: 30_000 },
  async () => {
    const check = ({ hostPort }) =>
      checkPort({ address, port: hostPort, protocol: "TCP", setting: "it" }, IN_MACHINE);
    const forwarder = await listening((client) => {
      client.destroy();
      forwarder.server.close();
    });
    expect(await check(forwarder.port)).toBeUndefined();
    expect(await knock(forwarder.port)).toBe(false);

    const { port } = await listening((client) => client.write("hello"));
    expect(await check(port)).toMatchObject({ status: "failed", message: expect.stringContaining("in use") });
  },
);

test("no port of a stopped cluster is picked for another", async () => {
  const { provider } = await world();
  const mapping = (hostPort) => ({ containerPort: 6443, protocol: "tcp", hostAddress: address, hostPort });
  const ports = Array.from({ length: 5000 }, (_, index) => mapping(20_000 + index * 2));
  await provider.containers.create(
    { name: "old", image: IMAGE, labels: { "io.x-k8s.kind.cluster": "old" }, ports },
    {},
  );
  const spec = { name: "new", image: IMAGE, ports: Array(10).fill(mapping(0)) };
  const picked = await assignHostPorts(spec, { provider, engine: await provider.info({}) });
  expect(picked.ports.map(({ hostPort }) => hostPort % 2)).toEqual(Array(10).fill(1));
});

test("a Service's port is listed, and is not an added port's to take or delete", async () => {
  const { create, cluster, provider } = await world();
  await create();
  const labels = { "io.kindred.owner": "dev", "io.kindred.ccm.service": "shop/web" };
  const ports = [{ containerPort: 80, protocol: "tcp", hostAddress: address, hostPort: 8080 }];
  await provider.containers.create({ name: "web", image: IMAGE, labels, ports }, {});
  const listed = {
    address,
    hostPort: 8080,
    protocol: "tcp",
    node: "",
    nodePort: 80,
    service: "shop/web",
    origin: "service",
  };
  expect(await cluster.ports()).toContainEqual(listed);
  expect((await cluster.status()).ports).toContainEqual(listed);
  await expect(cluster.addPort({ hostPort: 8080, nodePort: 1 })).rejects.toThrow("Service shop/web");
  await expect(cluster.removePort(8080)).rejects.toMatchObject({ code: "PORT_FIXED" });
});
