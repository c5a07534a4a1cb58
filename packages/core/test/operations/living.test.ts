import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { IMAGE } from "../world/nodes.ts";
import { addonWith, failureOf, NODE, WITH_ADDON, world } from "../world/world.ts";

const MACHINE = { info: { cpus: 4, memoryBytes: 8 * 2 ** 30 }, capabilities: { limitsResources: true } };
const hang = ({ signal }) =>
  new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));

test("an addon is awaited, asked and announced", async () => {
  const endpoint = { name: "Sample", url: "http://localhost:1" };
  const check = { id: "sample", status: "failed", message: "down" };
  const hooks = { ready: hang, check: async () => [check], endpoints: async () => [endpoint] };
  const { create, cluster, kindred, events } = await world({ addons: [addonWith(hooks)] });
  await create(WITH_ADDON);
  expect(events).toContainEqual({ type: "endpoint", ...endpoint });
  expect(await cluster.status()).toMatchObject({
    ok: false,
    endpoints: [endpoint],
    checks: expect.arrayContaining([check]),
  });
  expect((await kindred.doctor({ name: "dev", image: IMAGE })).checks).toContainEqual(check);
  await expect(cluster.start({ ready: 1500 })).rejects.toThrow('waiting for the addon "sample"');
});

test("status tells of the rest when a node hangs", { timeout: 20_000 }, async () => {
  const made = await world();
  await made.create({ workers: 1 });
  made.beforeExec = (_, node, options) => node === "dev-worker" && hang(options);
  const { nodes, checks } = await made.cluster.status();
  expect(nodes.map(({ state }) => state)).toEqual(["ready", "unresponsive"]);
  expect(checks.filter(({ status }) => status === "failed")).toMatchObject([
    {
      message: "Node dev-worker does not answer",
      remedy: expect.stringContaining("kindred stop node dev-worker"),
    },
  ]);
});

test("status counts a node in which the engine can run nothing as not answering", async () => {
  const made = await world();
  await made.create({ workers: 1 });
  const { exec } = made.provider.containers;
  const [worker] = await made.provider.containers.inspect(["dev-worker"], {});
  made.provider.containers.exec = async (id, ...rest) =>
    id === worker.id ? { exitCode: 126, stdout: "OCI runtime exec failed", stderr: "" } : exec(id, ...rest);
  expect((await made.cluster.status()).nodes.map(({ state }) => state)).toEqual(["ready", "unresponsive"]);
});

test("the exported config has the nodes and ports of today, and no secret", async () => {
  const { create, cluster } = await world({
    ...MACHINE,
    addons: [addonWith({ needs: () => ({ ports: [{ containerPort: 80, hostPort: 80 }] }) })],
  });
  await create({
    ...WITH_ADDON,
    workers: 1,
    cluster: { containerdConfigPatches: ['[auth]\npassword = "hunter22"'] },
  });
  await cluster.addNode({ cpus: "500m" });
  await cluster.removeNode("worker", { force: true });
  await cluster.addPort({ hostPort: 53, nodePort: 30053, protocol: "udp", node: "worker2" });
  const { documents, redacted } = await cluster.exportConfig();
  expect([redacted, JSON.stringify(documents).includes("hunter22")]).toEqual([true, false]);
  expect(documents[0].nodes).toEqual([
    { role: "control-plane", image: IMAGE },
    {
      role: "worker",
      image: IMAGE,
      extraPortMappings: [
        { containerPort: 30053, hostPort: 53, protocol: "UDP", listenAddress: "127.0.0.1" },
      ],
    },
  ]);
  expect(documents[1]).toMatchObject({ sample: true, resources: { "dev-worker": { cpus: 0.5 } } });
});

test("ifMissing creates, then starts, and leaves a cluster with another config as it is", async () => {
  const { create, cluster, kindred } = await world();
  const state = async () => (await kindred.list())[0].state;
  await create({ ifMissing: true });
  await cluster.stop();
  expect(await failureOf(create({ ifMissing: true, workers: 1 }))).toMatchObject({ code: "CONFIG_DIFFERS" });
  expect(await state()).toBe("stopped");
  await create({ ifMissing: true });
  expect(await state()).toBe("running");
});

test.for([
  [{}, { cpus: 1 }, "cannot limit"],
  [MACHINE, { cpus: 5 }, "limited to 5 CPUs, but the engine has only 4"],
  [MACHINE, { memory: "9Gi" }, "the engine has only 8.0 GiB"],
])(
  "limits that the engine cannot keep are refused before any container exists: %j %j",
  async ([engine, limits, words]) => {
    const { create, containers } = await world(engine);
    await expect(create({ extensions: { resources: { "control-plane": limits } } })).rejects.toThrow(words);
    expect(await containers()).toEqual([]);
  },
);

test("a node's reservation follows the machine's size at a start", async () => {
  const { create, cluster, provider, ran } = await world(MACHINE);
  await create({ extensions: { resources: { "control-plane": { cpus: 1 } } } });
  const node = provider.container(NODE);
  const flags = "/var/lib/kubelet/kubeadm-flags.env";
  expect(node.readFile("/kind/kubeadm.conf")).toContain("cpu=3000m,memory=0Ki");
  node.writeFile(flags, "--system-reserved=cpu=15000m,memory=0Ki --v=2");
  await cluster.start();
  expect([node.readFile(flags), ran(/restart --no-block kubelet/).length]).toEqual([
    "--system-reserved=cpu=3000m,memory=0Ki --v=2",
    1,
  ]);
});

test("a port is refused if it leads elsewhere, goes with its node, and cannot be deleted if it came with one", async () => {
  const { create, cluster, api } = await world();
  await create({ workers: 1 });
  await cluster.addPort({ hostPort: 80, nodePort: 80, node: "worker" });
  await expect(cluster.addPort({ hostPort: 80, nodePort: 81, address: "0.0.0.0" })).rejects.toThrow(
    'already leads to port 80 of node "dev-worker"',
  );
  await expect(cluster.removePort(api.port)).rejects.toMatchObject({ code: "PORT_FIXED" });
  await cluster.removeNode("worker", { force: true });
  expect(await cluster.ports()).toMatchObject([{ origin: "api", hostPort: api.port }]);
});

test("a damaged snapshot replaces nothing", async () => {
  const { create, cluster, restore, provider } = await world();
  await create();
  const { id } = provider.container(NODE);
  const { path } = await cluster.snapshot("saved");
  for (const file of readdirSync(path)) if (file.startsWith(NODE)) writeFileSync(join(path, file), "cut");
  await expect(restore({ replace: true })).rejects.toMatchObject({ code: "SNAPSHOT_DAMAGED" });
  expect(provider.container(NODE).id).toBe(id);
});
