import { describe, expect, test } from "vitest";
import { remakeNode } from "../../../src/kernel/remake/node.ts";
import { runOperation } from "../../../src/kernel/run/operation.ts";
import { noteOf } from "../../../src/kernel/cluster/notes.ts";
import { portsOfClusters } from "../../../src/kernel/cluster/host-ports.ts";
import { withHostPortsOf } from "../../../src/plan/containers.ts";
import { DATA, IMAGE } from "../../world/nodes.ts";
import { prune, withSavedFiles } from "../../world/prune.ts";
import { addonWith, failureOf, NODE, WITH_ADDON, world } from "../../world/world.ts";

const PORT = { hostPort: 8080, nodePort: 30080 };

async function running(options, worldOptions) {
  const made = await world(worldOptions);
  withSavedFiles(made);
  await made.create(options);
  made.provider.container(NODE).writeFile(DATA, "kept");
  const volumes = async () => (await made.provider.volumes.list({}, {})).map(({ name }) => name).sort();
  const stopAndPrune = () => made.cluster.stop().then(() => prune(made));
  return Object.assign(made, { volumes, stopAndPrune });
}

describe("a pruned cluster", () => {
  test("comes back, twice, with the same containers, addresses, ports and data", async () => {
    const made = await running({ controlPlanes: 2, workers: 1 });
    await made.cluster.addPort(PORT);
    await made.cluster.addNode();
    const state = async () => ({
      clusters: await made.kindred.list({ details: true }),
      containers: await made.containers(),
      ports: await made.cluster.ports(),
      volumes: (await made.volumes()).length,
    });
    const before = await state();
    for (let round = 0; round < 2; round++) {
      await made.stopAndPrune();
      expect([await made.containers(), await made.kindred.list()]).toMatchObject([
        [],
        [{ state: "stopped" }],
      ]);
      await made.cluster.start();
      expect(await state()).toEqual(before);
      expect(made.provider.container(NODE).readFile(DATA)).toBe("kept");
    }
  });

  test("is spared by every command but delete", async () => {
    const made = await running();
    await made.stopAndPrune();
    const volumes = await made.volumes();
    const start = { remedy: expect.stringContaining("kindred start cluster --name dev") };
    expect(await failureOf(made.create())).toMatchObject({ code: "CLUSTER_EXISTS", ...start });
    expect(await failureOf(made.cluster.addNode())).toMatchObject({ code: "NOT_RUNNING", ...start });
    expect(await made.volumes()).toEqual(volumes);
    expect(await made.cluster.delete()).toEqual([NODE]);
    expect([await made.volumes(), await made.kindred.list()]).toEqual([[], []]);
  });

  test("keeps its host ports from being picked for another", async () => {
    const made = await running();
    await made.cluster.addPort(PORT);
    const ports = (await portsOfClusters(made.provider, {})).sort();
    await made.stopAndPrune();
    expect(ports).toContain(PORT.hostPort);
    expect((await portsOfClusters(made.provider, {})).sort()).toEqual(ports);
  });

  test("is started by ifMissing", async () => {
    const made = await running();
    await made.stopAndPrune();
    await made.create({ ifMissing: true });
    expect(made.provider.container(NODE).readFile(DATA)).toBe("kept");
  });

  test("keeps its volume if there is no room for the copy", async () => {
    const made = await running();
    await made.stopAndPrune();
    const volumes = await made.volumes();
    const { exec } = made.provider.containers;
    made.provider.containers.exec = async (id, command, options) =>
      command.argv[5] === "copy"
        ? { exitCode: 1, stdout: "", stderr: "cp: No space left on device" }
        : exec(id, command, options);
    expect(await failureOf(made.cluster.start())).toMatchObject({ code: "DISK_FULL" });
    expect([await made.containers(), await made.volumes()]).toEqual([[], volumes]);
  });

  test("that has no notes is named as lost, and a failed create leaves its volume", async () => {
    const failing = addonWith({
      steps: [{ id: "x", title: "x", needs: ["api"], run: () => Promise.reject(new Error("no")) }],
    });
    const made = await running({}, { addons: [failing] });
    await made.stopAndPrune();
    for (const name of await made.volumes())
      if (name.includes("note")) await made.provider.volumes.remove(name, {});
    const volumes = await made.volumes();
    expect(await failureOf(made.cluster.start())).toMatchObject({
      code: "CLUSTER_LOST",
      remedy: expect.stringContaining(volumes[0]),
    });
    await expect(made.create(WITH_ADDON)).rejects.toThrow("no");
    expect(await made.volumes()).toEqual(volumes);
  });
});

test("a pruned node keeps its name, and start node brings it back", async () => {
  const made = await running({ workers: 1 });
  await made.cluster.stopNode("worker");
  await prune(made);
  expect(await made.kindred.list()).toMatchObject([{ state: "partial" }]);
  expect((await made.cluster.addNode()).name).toBe("dev-worker2");
  await made.cluster.startNode("worker");
  expect(await made.kindred.list()).toMatchObject([{ state: "running", nodes: { length: 3 } }]);
});

test.each(["start", "startNode"])(
  "%s restarts a node that was taken off its network, at its address",
  async (method) => {
    const made = await running({ workers: 1 });
    const [first, worker] = [NODE, "dev-worker"].map((name) => made.provider.container(name));
    const [{ attachment, startedAt }, firstStartedAt] = [worker, first.startedAt];
    worker.attachment = undefined;
    worker.spec = { ...worker.spec, network: undefined };
    await (method === "start" ? made.cluster.start() : made.cluster.startNode("worker"));
    expect(worker).toMatchObject({ running: true, attachment });
    expect([worker.startedAt === startedAt, first.startedAt === firstStartedAt]).toEqual([false, true]);
  },
);

test("a deleted port or node does not come back", async () => {
  const made = await running({ workers: 1 });
  await made.cluster.addPort(PORT);
  await made.cluster.removePort(PORT.hostPort);
  await made.cluster.removeNode("worker", { force: true });
  await made.stopAndPrune();
  await made.cluster.start();
  expect(await made.containers()).toEqual([NODE]);
});

test("a port of a pruned cluster can be deleted, and stays deleted", async () => {
  const made = await running();
  await made.cluster.addPort(PORT);
  await made.stopAndPrune();
  expect(await made.cluster.removePort(PORT.hostPort)).toMatchObject([PORT]);
  expect(await made.cluster.removePort(PORT.hostPort)).toEqual([]);
  await made.cluster.start();
  expect(await made.containers()).toEqual([NODE]);
});

test("a pruned port is still in the config, and goes with its node", async () => {
  const made = await running({ workers: 1 });
  await made.cluster.addPort({ ...PORT, node: "worker" });
  const publisher = (await made.containers()).find((name) => name.startsWith("kindred-port-"));
  await made.provider.containers.stop(publisher, { graceSeconds: 0 });
  await prune(made);
  expect(JSON.stringify(await made.cluster.exportConfig())).toContain(String(PORT.nodePort));
  await made.cluster.removeNode("worker", { force: true });
  await made.cluster.addNode();
  await made.cluster.start();
  expect(await made.containers()).toEqual([NODE, "dev-worker"]);
});

test("the notes that another tool's delete leaves are no cluster, and add nothing to the next", async () => {
  const made = await running({ controlPlanes: 2 });
  for (const name of await made.containers()) await made.provider.containers.remove(name, {});
  expect(await made.kindred.list()).toEqual([]);
  await made.create();
  await made.cluster.start();
  expect([await made.containers(), (await made.volumes()).length]).toEqual([[NODE], 2]);
});

test("a stopped node is made again with another image and a new mount", async () => {
  const made = await running({}, { images: ["example.test/node:next"] });
  const { provider } = made;
  provider.container(NODE).writeFile("/etc/mine", "mine");
  await made.cluster.start();
  await made.cluster.stop();
  const { spec } = provider.container(NODE);
  expect(spec.image).toBe(IMAGE);
  const mounts = [...spec.mounts, { type: "bind", source: "/new", target: "/new" }];
  const placement = { engine: await provider.info({}), network: await provider.networks.inspect("kind", {}) };
  const note = noteOf("dev", (await provider.containers.inspect([NODE], {}))[0]);
  const plan = () => ({ ...spec, mounts, image: "example.test/node:next" });
  const scope = { provider: async () => provider, addons: [], features: async () => [], env: {} };
  await runOperation({ command: "start cluster", scope, cluster: made.cluster, options: {} }, (run) =>
    remakeNode(run, note, { placement, plan }),
  );
  const node = provider.container(NODE);
  expect(node.spec).toMatchObject({ image: "example.test/node:next", network: spec.network });
  expect(node.spec.mounts.map(({ target }) => target)).toEqual(mounts.map(({ target }) => target));
  expect([node.readFile(DATA), node.readFile("/etc/mine"), (await made.volumes()).length]).toEqual([
    "kept",
    "mine",
    2,
  ]);
});

test("a port that was picked keeps its number, beside a fixed one to the same place", () => {
  const port = (hostPort) => ({ containerPort: 80, protocol: "tcp", hostAddress: "", hostPort });
  const { ports } = withHostPortsOf(
    { ports: [0, 8080, 0, undefined].map(port) },
    [8080, 21000, 22000].map(port),
  );
  expect(ports).toEqual([21000, 8080, 22000, undefined].map(port));
});
