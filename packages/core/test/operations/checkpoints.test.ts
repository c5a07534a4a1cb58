import { beforeEach, describe, expect, test, vi } from "vitest";
import { custom, memoryEtcd, stored } from "../world/etcd.ts";
import { failureOf, NODE, world } from "../world/world.ts";

let etcd, isImpatient;
beforeEach(() => void ([etcd, isImpatient] = [memoryEtcd(), false]));
vi.mock("node:timers/promises", async (original) => {
  const timers = await original();
  const setTimeout = (ms, ...rest) => timers.setTimeout(isImpatient && ms === 15_000 ? 1 : ms, ...rest);
  return { ...timers, setTimeout };
});
vi.mock("../../src/parts/etcd/client.ts", () => ({ connectEtcd: async () => etcd }));
vi.mock(
  "../../src/parts/kubernetes/session.ts",
  async () => (await import("../world/etcd.ts")).promptSessions,
);

const widget = (name) => `/registry/a.test/widgets/default/${name}`;

async function withCheckpoint(options) {
  const made = await world();
  await made.create(options);
  for (const name of ["changed", "deleted", "replaced"]) etcd.set(widget(name), custom(name));
  await made.cluster.checkpoint("base", { waitMs: 0 });
  const before = etcd.contents();
  const change = () => {
    etcd.set(widget("changed"), custom("changed", { size: 2 }));
    etcd.set(widget("replaced"), custom("another"));
    etcd.set(widget("new"), custom("new"));
    etcd.keys.delete(widget("deleted"));
  };
  return { ...made, before, change };
}

test("a rewind that is cut short at any write is finished by the next", async () => {
  const { cluster, before, change } = await withCheckpoint();
  for (let target = 1; target <= 5; target++) {
    change();
    let writes = 0;
    etcd.react = () => expect(++writes).not.toBe(target);
    expect(await failureOf(cluster.rewind())).toBeDefined();
    await cluster.rewind();
    expect(etcd.contents()).toEqual(before);
  }
});

test("what a controller makes in the middle of a rewind goes too", async () => {
  const { cluster, before, change } = await withCheckpoint();
  change();
  let remade = 0;
  etcd.react = (key) =>
    key.includes("/new") && remade < 3 && etcd.set(widget(`new-${++remade}`), custom("new"));
  await cluster.rewind();
  expect([remade, etcd.contents()]).toEqual([3, before]);
});

test("a controller that never gives up is named in a warning", async () => {
  const { cluster, change, onEvent, said } = await withCheckpoint();
  change();
  etcd.react = (key) => key === widget("new") && etcd.set(key, custom("new"));
  await cluster.rewind({ onEvent });
  expect(said()).toContain("they differ from the checkpoint: widgets default/new.");
});

describe("a Service's endpoints", () => {
  const [POD, SLICE] = ["/registry/pods/default/a", "/registry/endpointslices/default/web-x"];
  // The pod is on a simulated node, so no kubelet is waited for.
  const pod = (ip) => stored({ 2: { 10: "fake" }, 3: { 2: { 1: "Ready", 2: "True" }, 12: { 1: ip } } });
  const labels = [
    { 1: "endpointslice.kubernetes.io/managed-by", 2: "endpointslice-controller.k8s.io" },
    { 1: "kubernetes.io/service-name", 2: "web" },
  ];
  const slice = (ip, isReady = true) =>
    stored({
      1: { 3: "default", 11: labels },
      2: { 1: ip, 2: isReady ? "\x08\x01" : "\x08\x00", 4: { 3: "a" } },
    });

  async function withMovedPod() {
    etcd.set("/registry/services/specs/default/web", stored({ 2: { 2: { 1: "app" } } }));
    etcd.set(POD, pod("10.0.0.1"));
    etcd.set(SLICE, slice("10.0.0.1"));
    const made = await withCheckpoint();
    etcd.set(POD, pod("10.0.0.2"));
    return made;
  }

  test("are named in a warning if their controller never acts", async () => {
    const { cluster, onEvent, said } = await withMovedPod();
    isImpatient = true;
    await cluster.rewind({ onEvent });
    expect(said()).toContain("These Services do not lead to all of their pods yet: default/web.");
  });

  test.for([
    ["put back with an old address", () => etcd.keys.delete(SLICE)],
    ["not yet ready", () => etcd.set(SLICE, slice("10.0.0.2", false))],
  ])("are waited for if they are %s", async ([, change]) => {
    const { cluster, onEvent, said } = await withMovedPod();
    change();
    // The controller acts only once the rewind has looked at the slice many times.
    const { read } = etcd;
    let looks = 0;
    etcd.read = (keys) => {
      if (keys.includes(SLICE) && ++looks === 6) etcd.set(SLICE, slice("10.0.0.2"));
      return read(keys);
    };
    await cluster.rewind({ onEvent });
    expect(etcd.keys.get(SLICE).value).toEqual(slice("10.0.0.2"));
    expect(said()).not.toContain("do not lead");
  });
});

test("keys that expire are deleted if new, and never put back", async () => {
  const made = await world();
  await made.create();
  const keys = ["events/default/old", "events/default/expired", "masterleases/10.0.0.1"].map(
    (key) => `/registry/${key}`,
  );
  for (const key of keys) etcd.set(key, stored({}), true);
  expect(await made.cluster.checkpoint("base", { waitMs: 0 })).toMatchObject({ objects: 1 });
  for (const key of keys.slice(1)) etcd.keys.delete(key);
  for (const key of ["events/default/new", "masterleases/10.0.0.2"])
    etcd.set(`/registry/${key}`, stored({}), true);
  await made.cluster.rewind();
  expect([...etcd.keys.keys()].slice(1)).toEqual([keys[0], "/registry/masterleases/10.0.0.2"]);
});

test("added, removed and replaced nodes are refused, and nothing is changed", async () => {
  const { cluster, change } = await withCheckpoint({ workers: 1 });
  change();
  const changed = etcd.contents();
  await cluster.removeNode("dev-worker");
  await expect(cluster.rewind()).rejects.toThrow('since checkpoint "base", node "dev-worker" was removed');
  await cluster.addNode();
  await cluster.addNode();
  await expect(cluster.rewind()).rejects.toMatchObject({
    code: "NODES_CHANGED",
    message: expect.stringContaining('node "dev-worker" was replaced and node "dev-worker2" was added'),
  });
  expect(etcd.contents()).toEqual(changed);
});

test.for([
  ["checkpoints/base.json", '{"formatVersion":2}', "from a newer kindred"],
  ["checkpoints/base.json", '{"formatVersion":1', "is damaged"],
  ["checkpoint-data/base/objects.gz", "", "is damaged"],
  ["checkpoint-data/base/objects.gz", "no gzip", "is damaged"],
])("a checkpoint whose %s holds %j is refused, and nothing is changed", async ([file, content, problem]) => {
  const { cluster, provider, before } = await withCheckpoint();
  provider.container(NODE).writeFile(`/var/lib/kindred/${file}`, content);
  await expect(cluster.rewind()).rejects.toMatchObject({
    code: "CHECKPOINT_UNREADABLE",
    message: expect.stringContaining(problem),
  });
  expect(etcd.contents()).toEqual(before);
});

test("a cluster that encrypts its pods is refused", async () => {
  const { create, cluster } = await world();
  await create();
  etcd.set("/registry/pods/default/a", Buffer.from("k8s:enc:aescbc:v1:key:…"));
  await expect(cluster.checkpoint("base")).rejects.toMatchObject({ code: "CHECKPOINT_UNSUPPORTED" });
});
