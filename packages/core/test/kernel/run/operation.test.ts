import { setImmediate as tick, setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { addonWith, failureOf, NODE, WITH_ADDON, world, worldWithSnapshot } from "../../world/world.ts";

const BOOM = new Error("boom");
const boom = () => {
  throw BOOM;
};

test("a cluster goes through every operation, and its delete leaves nothing", async () => {
  const made = await world();
  const cluster = await made.create({ controlPlanes: 2, ready: true });
  await cluster.addNode({ role: "control-plane", ready: true });
  await cluster.addNode();
  await cluster.removeNode(`${NODE}2`);
  expect(made.nodeObjects()).toEqual([NODE, `${NODE}3`, "dev-worker"]);
  expect([...made.etcdMembers]).toEqual([NODE, `${NODE}3`]);
  await cluster.stop();
  await cluster.start({ ready: true });
  await cluster.snapshot("saved");
  await cluster.delete();
  await made.restore({ ready: true });
  expect(await made.containers()).toEqual([NODE, `${NODE}3`, "dev-external-load-balancer", "dev-worker"]);
  await cluster.delete();
  expect(await made.containers()).toEqual([]);
  expect(await made.provider.volumes.list({}, {})).toEqual([]);
  expect(made.kubeconfig()).not.toContain("kind-dev");
});

describe("a failure keeps the nodes' logs, and removes the nodes", () => {
  test.each([
    ["create", world, (made, options) => made.create(options), []],
    ["restore", worldWithSnapshot, (made, options) => made.restore(options), []],
    [
      "add node",
      () => world().then(async (made) => (await made.create(), made)),
      (made, options) => made.cluster.addNode(options),
      [NODE],
    ],
  ])("%s", async (_, prepare, operate, left) => {
    const made = await prepare();
    made.boots = false;
    expect(await failureOf(operate(made, { bootTimeoutMs: 50, onEvent: made.onEvent }))).toMatchObject({
      code: "BOOT_TIMEOUT",
    });
    expect(made.said()).toContain("logs are in");
    expect(await made.containers()).toEqual(left);
  });
});

test("a listener that throws cancels the create, which is undone", async () => {
  const made = await world();
  expect(await failureOf(made.create({ onEvent: () => made.commands.length > 0 && boom() }))).toBe(BOOM);
  expect(await made.containers()).toEqual([]);
});

test("a restore that is cancelled as it writes the kubeconfig leaves the context only with its cluster", async () => {
  const made = await worldWithSnapshot();
  const cancel = new AbortController();
  const outcome = failureOf(made.restore({ signal: cancel.signal }));
  while (!made.kubeconfig().includes("kind-dev")) await tick();
  cancel.abort(BOOM);
  const survives = (await outcome) === undefined;
  expect([made.kubeconfig().includes("kind-dev"), (await made.containers()).includes(NODE)]).toEqual([
    survives,
    survives,
  ]);
});

test("a snapshot with its own pod network is restored with ready", async () => {
  const made = await worldWithSnapshot({ cluster: { networking: { disableDefaultCNI: true } } });
  expect((await made.restore({ ready: true })).name).toBe("dev");
});

test("a handle from before a restart waits for the new boot", async () => {
  const made = await world();
  const [node] = await (await made.create()).nodes();
  await made.cluster.stop();
  made.boots = false;
  await made.provider.containers.start(NODE, {});
  expect(
    await failureOf(node.exec({ argv: ["too-early"] }, { signal: AbortSignal.timeout(200) })),
  ).toBeDefined();
  expect(made.ran(/too-early/)).toEqual([]);
});

test("on cgroup v1, a node is thawed before it is deleted", async () => {
  const made = await world({ info: { cgroupVersion: 1 } });
  await (await made.create({ workers: 1 })).removeNode("dev-worker", { force: true });
  expect(made.ran(/THAWED/)).toEqual([expect.stringMatching(/^dev-worker:/)]);
});

describe("addons", () => {
  test("are started on an engine that cannot copy from a stopped container, with the library's env", async () => {
    const seen = [];
    const made = await world({
      addons: [addonWith({ start: ({ env }) => seen.push(env) })],
      capabilities: { copiesWhileStopped: false },
    });
    await (await made.create(WITH_ADDON)).stop();
    await made.cluster.start();
    expect(seen).toEqual([made.env]);
  });

  test("whose hooks throw keep a cluster from neither stopping nor being deleted", async () => {
    const made = await world({ addons: [addonWith({ stop: boom, remove: boom })] });
    await (await made.create(WITH_ADDON)).stop({ onEvent: made.onEvent });
    expect(made.provider.container(NODE).running).toBe(false);
    await made.cluster.delete({ onEvent: made.onEvent });
    expect(await made.containers()).toEqual([]);
    expect(made.said()).toMatch(/Could not stop sample: boom\nCould not remove sample: boom/);
  });

  test("have each node's undo run by a failed create, and none by a failed start", async () => {
    const undone = [];
    const hooks = {
      checkNode: ({ name }, { onUndo }) => onUndo(async () => undone.push(name)),
      start: ({ onUndo }) => (onUndo(async () => undone.push("start")), boom()),
    };
    const failing = addonWith({
      ...hooks,
      steps: [{ id: "fail", title: "Failing", needs: ["nodes"], run: boom }],
    });
    await failureOf((await world({ addons: [failing] })).create({ ...WITH_ADDON, workers: 1 }));
    const cluster = await (await world({ addons: [addonWith(hooks)] })).create(WITH_ADDON);
    await cluster.stop();
    expect(await failureOf(cluster.start())).toBe(BOOM);
    expect(undone.sort()).toEqual([NODE, "dev-worker"]);
  });

  test("reach the api milestone only once no control plane is joining", async () => {
    const order = [];
    const steps = [{ id: "write", title: "Writing", needs: ["api"], run: () => order.push("addon") }];
    const made = await world({ addons: [addonWith({ steps })] });
    made.beforeExec = (text) => text.includes("kubeadm join") && sleep(100).then(() => order.push("joined"));
    await made.create({ ...WITH_ADDON, controlPlanes: 2 });
    expect(order).toEqual(["joined", "addon"]);
  });
});
