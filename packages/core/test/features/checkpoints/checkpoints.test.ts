import { writeFileSync } from "node:fs";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { custom, memoryEtcd, stored } from "../../world/etcd.ts";
import { failureOf, NODE, world } from "../../world/world.ts";

let etcd;
beforeEach(() => void (etcd = memoryEtcd()));
vi.mock("../../../src/features/checkpoints/etcd/client.ts", () => ({ connectEtcd: async () => etcd }));
vi.mock(
  "../../../src/kernel/kubernetes/session.ts",
  async () => (await import("../../world/etcd.ts")).promptSessions,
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

/** Ends the rewind once it says that it waits for this. */
function rewindUntil(cluster, awaited) {
  const onEvent = ({ status }) => {
    if (status?.includes(awaited)) throw new Error("still waiting");
  };
  return cluster.rewind({ onEvent });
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

test("a controller that never gives up fails the rewind, unless it writes only a status", async () => {
  const { cluster, change } = await withCheckpoint();
  change();
  etcd.react = (key) => key === widget("new") && etcd.set(key, custom("new"));
  await expect(cluster.rewind()).rejects.toMatchObject({
    code: "REWIND_INCOMPLETE",
    message: expect.stringContaining("differ from the checkpoint: widgets default/new"),
  });
  change();
  etcd.react = (key) => key === widget("changed") && etcd.set(key, custom("changed", { status: "now" }));
  await expect(cluster.rewind()).resolves.toMatchObject({ name: "base" });
});

test("a CronJob's runs are undone, and its next run does not fail the rewind", async () => {
  const [cronJob, job] = [
    "/registry/cronjobs/default/tick",
    (minute) => `/registry/jobs/default/tick-2900000${minute}`,
  ];
  etcd.set(cronJob, stored({ 2: "spec", 3: "never run" }));
  const { cluster } = await withCheckpoint();
  etcd.set(cronJob, stored({ 2: "other", 3: "run once" }));
  etcd.set(job(1), stored({}));
  etcd.react = () => etcd.set(job(2), stored({}));
  await cluster.rewind();
  expect([job(1), job(2)].map((key) => etcd.keys.has(key))).toEqual([false, true]);
  expect(etcd.keys.get(cronJob).value).toEqual(stored({ 2: "spec", 3: "run once" }));
});

test("a CronJob is put back also if its controller writes to it at that moment", async () => {
  const key = "/registry/cronjobs/default/tick";
  etcd.set(key, stored({ 2: "spec", 3: "never run" }));
  const { cluster, change } = await withCheckpoint();
  etcd.set(key, stored({ 2: "other", 3: "never run" }));
  change();
  // Removals come before writes, so the first write of the CronJob finds it at another revision.
  etcd.react = (written) => written === widget("new") && etcd.set(key, stored({ 2: "other", 3: "run once" }));
  await cluster.rewind();
  expect(etcd.keys.get(key).value).toEqual(stored({ 2: "spec", 3: "run once" }));
});

test("what a starting pod needs is put back also if its first write is lost", async () => {
  const key = "/registry/pods/default/web";
  const readyPod = stored({
    1: { 5: "uid" },
    2: { 10: NODE },
    3: { 1: "Running", 2: { 1: "Ready", 2: "True" } },
  });
  etcd.set(key, readyPod);
  const { cluster, before, change } = await withCheckpoint();
  change();
  etcd.keys.delete(key);
  etcd.react = (written) => {
    if (written === widget("new")) etcd.set(widget("changed"), custom("changed", { size: 3 }));
    if (written === widget("changed")) etcd.set(key, readyPod);
  };
  await cluster.rewind({ timeoutMs: 3000 });
  expect(etcd.contents()).toEqual(before);
});

describe("a checkpoint", () => {
  const pod = (node, phase, status) =>
    stored({ 1: { 5: "uid" }, 2: { 10: node }, 3: { 1: phase, ...status } });
  const waitingFor = (reason) => ({
    "pods/default/a": pod(NODE, "Pending", { 8: { 2: { 1: { 1: reason } } } }),
  });
  const afterEvents = (...reasons) => ({
    ...waitingFor("ContainerCreating"),
    ...Object.fromEntries(
      reasons.map((reason, index) => [`events/default/a.${index}`, stored({ 2: { 4: "uid" }, 3: reason })]),
    ),
  });
  async function checkpointWith(objects, options) {
    const { create, cluster } = await world();
    await create();
    for (const [key, value] of Object.entries(objects)) etcd.set(`/registry/${key}`, value);
    return { cluster, taken: cluster.checkpoint("base", { waitMs: 1, ...options }) };
  }

  test.for(["Pending", "Running"])(
    "fails, and keeps nothing, if a kubelet's %s pod is not Ready",
    async (phase) => {
      const { cluster, taken } = await checkpointWith({ "pods/default/slow": pod(NODE, phase) });
      await expect(taken).rejects.toMatchObject({
        code: "NOT_READY",
        message: expect.stringContaining("default/slow"),
      });
      expect(await cluster.checkpoints()).toEqual([]);
    },
  );

  test.for([
    ["has no image", waitingFor("ImagePullBackOff")],
    ["lacks a Secret", waitingFor("CreateContainerConfigError")],
    ["cannot mount a volume", afterEvents("Scheduled", "FailedMount")],
    [
      "has an init container that crashes",
      { "pods/default/a": pod(NODE, "Pending", { 10: { 3: { 3: {} } } }) },
    ],
    ["no node takes", { "pods/default/a": pod("", "Pending") }],
  ])("fails for a pod that %s only if all must be ready", async ([, objects]) => {
    const { cluster, taken } = await checkpointWith(objects, { ready: true });
    await expect(taken).rejects.toThrow("not Ready: pods default/a");
    await expect(cluster.checkpoint("base", { waitMs: 1 })).resolves.toMatchObject({ name: "base" });
  });

  test("fails for a pod that has got its volume and is still pulling", async () => {
    const { taken } = await checkpointWith(afterEvents("FailedMount", "Pulling"));
    await expect(taken).rejects.toThrow("not Ready: pods default/a");
  });

  test("does not fail for a CronJob's run, or a pod that no node takes", async () => {
    const { taken } = await checkpointWith({
      "cronjobs/default/tick": stored({}),
      "pods/default/tick-29000001-abcde": pod(NODE, "Running"),
      "pods/default/too-big": pod("", "Pending"),
    });
    await expect(taken).resolves.toMatchObject({ objects: 4 });
  });
});

test("a rewind does not succeed while a load balancer is missing", async () => {
  const { cluster, provider } = await withCheckpoint();
  const path = "/var/lib/kindred/checkpoints/base.json";
  const manifest = JSON.parse(provider.container(NODE).readFile(path));
  provider.container(NODE).writeFile(path, JSON.stringify({ ...manifest, balancers: ["lb-web"] }));
  await expect(rewindUntil(cluster, "load balancer lb-web")).rejects.toThrow("still waiting");
  await expect(cluster.rewind({ timeoutMs: 100 })).rejects.toMatchObject({
    code: "NOT_READY",
    message: expect.stringContaining("timed out after 0.1s"),
  });
});

test("the host keeps its present address in CoreDNS's config", async () => {
  const key = "/registry/configmaps/kube-system/coredns";
  const config = (address, rest = "") =>
    stored({ 2: { 1: "Corefile", 2: `${address} host.kindred.internal\n${rest}` } });
  etcd.set(key, config("10.0.0.1"));
  const { provider, libraryOver } = await withCheckpoint();
  etcd.set(key, config("10.7.0.1", "edited"));
  const exec = async (id, command, options) =>
    command.argv.includes("/run/kindred-host-address")
      ? { exitCode: 0, stdout: "10.7.0.1", stderr: "" }
      : provider.containers.exec(id, command, options);
  await libraryOver({ ...provider, containers: { ...provider.containers, exec } }).cluster.rewind();
  expect(etcd.keys.get(key).value).toEqual(config("10.7.0.1"));
});

test("a manifest with only the fields of the first release still rewinds", async () => {
  const { cluster, provider, change, before } = await withCheckpoint();
  const nodes = [
    { name: NODE, nodeName: NODE, volumes: [{ path: "/data", pods: [] }], ownsProvisioned: true },
  ];
  const manifest = { formatVersion: 1, createdAt: "then", revision: 5, objects: 4, nodes, balancers: [] };
  provider.container(NODE).writeFile("/var/lib/kindred/checkpoints/base.json", JSON.stringify(manifest));
  change();
  await cluster.rewind();
  expect(etcd.contents()).toEqual(before);
});

test.for([
  ["is another cluster's", { "current-context": "kind-other" }, "--name other or --name dev"],
  [
    "is elsewhere",
    { "current-context": "prod", contexts: [{ name: "prod", context: { cluster: "eks" } }] },
    "with --name dev",
  ],
  [
    "was renamed",
    { "current-context": "mine", contexts: [{ name: "mine", context: { cluster: "kind-dev" } }] },
  ],
  ["is not set", { contexts: null }],
])("a rewind of the current cluster, when kubectl's context %s", async ([, config, remedy]) => {
  const { cluster, env, change, before } = await withCheckpoint();
  writeFileSync(env.KUBECONFIG, `\uFEFF${JSON.stringify(config)}`);
  change();
  const changed = etcd.contents();
  const failure = await failureOf(cluster.rewind({ onlyIfCurrent: true }));
  expect(failure?.remedy).toEqual(remedy && expect.stringContaining(remedy));
  expect(etcd.contents()).toEqual(remedy ? changed : before);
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

  test("keep the rewind from succeeding if their controller never acts", async () => {
    const { cluster } = await withMovedPod();
    await expect(rewindUntil(cluster, "Service default/web")).rejects.toThrow("still waiting");
  });

  test.for([
    ["put back with an old address", () => etcd.keys.delete(SLICE)],
    ["not yet ready", () => etcd.set(SLICE, slice("10.0.0.2", false))],
  ])("are waited for if they are %s", async ([, change]) => {
    const { cluster } = await withMovedPod();
    change();
    // The controller acts only once the rewind has looked at the slice many times.
    const { read } = etcd;
    let looks = 0;
    etcd.read = (keys) => {
      if (keys.includes(SLICE) && ++looks === 6) etcd.set(SLICE, slice("10.0.0.2"));
      return read(keys);
    };
    await cluster.rewind();
    expect(etcd.keys.get(SLICE).value).toEqual(slice("10.0.0.2"));
  });
});

test("keys that expire are deleted if new, and never put back", async () => {
  const made = await world();
  await made.create();
  const keys = ["events/default/old", "events/default/expired", "masterleases/10.0.0.1"].map(
    (key) => `/registry/${key}`,
  );
  for (const key of keys) etcd.set(key, stored({}));
  expect(await made.cluster.checkpoint("base", { waitMs: 0 })).toMatchObject({ objects: 1 });
  for (const key of keys.slice(1)) etcd.keys.delete(key);
  for (const key of ["events/default/new", "masterleases/10.0.0.2"]) etcd.set(`/registry/${key}`, stored({}));
  await made.cluster.rewind();
  expect([...etcd.keys.keys()].slice(1)).toEqual([keys[0], "/registry/masterleases/10.0.0.2"]);
});

test("a Lease made after the checkpoint stays only if it is the heartbeat of a saved Node", async () => {
  const made = await world();
  await made.create();
  etcd.set("/registry/minions/old", stored({}));
  await made.cluster.checkpoint("base", { waitMs: 0 });
  for (const name of ["kube-node-lease/old", "kube-node-lease/new", "default/old"])
    etcd.set(`/registry/leases/${name}`, stored({}));
  await made.cluster.rewind();
  const leases = [...etcd.keys.keys()].filter((key) => key.includes("/leases/"));
  expect(leases).toEqual(["/registry/leases/kube-node-lease/old"]);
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
