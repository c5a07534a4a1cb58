// Operations that could destroy more than their names say.
import { describe, expect, test } from "vitest";
import { KindredError } from "../../../src/index.ts";
import { failureOf, intercepted, NODE, world } from "../../world/world.ts";

const refuse = (message) => Promise.reject(new KindredError("ENGINE_ERROR", message));

test("the end of a scope deletes only the cluster that its call made", async () => {
  const { create, cluster, containers } = await world();
  const first = await create({ ifMissing: true });
  await (await create({ ifMissing: true }))[Symbol.asyncDispose]();
  await cluster[Symbol.asyncDispose]();
  expect(await containers()).toEqual([NODE]);
  await first[Symbol.asyncDispose]();
  expect(await containers()).toEqual([]);
  await create();
  await first[Symbol.asyncDispose]();
  expect(await containers()).toEqual([NODE]);
});

test("retain keeps the nodes of a failed create, even if the engine fails to list them", async () => {
  const made = await world();
  made.boots = false;
  let failures = 0;
  const engine = intercepted(made.provider, (name, [labels], proceed) =>
    name === "containers.list" && "io.kindred.call" in labels && failures++ === 0
      ? refuse("busy")
      : proceed(),
  );
  await failureOf(made.libraryOver(engine).create({ retain: true, bootTimeoutMs: 50 }));
  expect([failures, await made.containers()]).toEqual([1, [NODE]]);
});

test("on a full disk, commands that free space work and others fail", async () => {
  const made = await world();
  await made.create({ workers: 1 });
  const full = intercepted(made.provider, (name, _, proceed) =>
    name === "volumes.create" ? refuse("mkdir: no space left on device") : proceed(),
  );
  const { cluster } = made.libraryOver(full);
  await expect(cluster.addNode()).rejects.toThrow("no space left");
  await cluster.removeNode("worker");
  await cluster.stop();
  expect(await made.kindred.list()).toMatchObject([{ state: "stopped", nodes: [{ name: NODE }] }]);
});

describe("etcd's data", () => {
  const withEtcdIn = async (folder, options) => {
    const made = await world();
    await made.create(options);
    made.provider
      .container(NODE)
      .writeFile("/etc/kubernetes/manifests/etcd.yaml", `  - --data-dir=${folder}\n`);
    return made;
  };

  test("in the memory of a node that does not answer is given up only with no grace", async () => {
    const made = await withEtcdIn("/tmp/etcd");
    made.beforeExec = (text) => text.startsWith("crictl") && refuse("exec failed");
    await expect(made.cluster.stop()).rejects.toThrow("cannot be saved");
    expect(made.provider.container(NODE).running).toBe(true);
    await made.cluster.stop({ graceMs: 0 });
    expect(made.provider.container(NODE).running).toBe(false);
  });

  test("in a folder of the host makes a snapshot fail, as it would hold no objects", async () => {
    const extraMounts = [{ hostPath: import.meta.dirname, containerPath: "/var/lib/etcd" }];
    const made = await withEtcdIn("/var/lib/etcd", {
      cluster: { nodes: [{ role: "control-plane", extraMounts }] },
    });
    await expect(made.cluster.snapshot("saved")).rejects.toThrow("would hold no objects");
    expect(await made.kindred.snapshots()).toEqual([]);
  });
});

describe("deleting a node", () => {
  const WORKER = "dev-worker";
  const pinnedTo = (...values) => ({
    nodeAffinity: {
      required: { nodeSelectorTerms: [{ matchExpressions: [{ key: "host", operator: "In", values }] }] },
    },
  });
  const VOLUMES = {
    here: { hostPath: { path: "/var/data" }, ...pinnedTo(WORKER) },
    driver: { csi: {}, ...pinnedTo(WORKER) },
    there: { local: { path: "/var/data" }, ...pinnedTo(NODE) },
    mounted: { hostPath: { path: "/mounted/data" }, ...pinnedTo(WORKER) },
    remote: { nfs: {} },
    empty: { hostPath: { path: "/srv/empty" } },
    ephemeral: { hostPath: { path: "/var/scratch" }, ...pinnedTo(WORKER) },
  };

  async function withClaims() {
    const made = await world();
    const extraMounts = [{ hostPath: import.meta.dirname, containerPath: "/mounted" }];
    await made.create({ cluster: { nodes: [{ role: "control-plane" }, { role: "worker", extraMounts }] } });
    const names = Object.keys(VOLUMES);
    const list = (resource, items) => made.api.objects.set(`/api/v1/${resource}`, { items });
    list(
      "nodes",
      [NODE, WORKER].map((name) => ({ metadata: { name, labels: { host: name } } })),
    );
    list(
      "persistentvolumes",
      names.map((name) => ({ metadata: { name }, spec: VOLUMES[name] })),
    );
    const claims = names.map((name) => ({
      metadata: { name, namespace: "app", ownerReferences: name === "ephemeral" ? [{ kind: "Pod" }] : [] },
      spec: { volumeName: name },
    }));
    list("persistentvolumeclaims", claims);
    const pathOf = (name) => `/api/v1/namespaces/app/persistentvolumeclaims/${name}`;
    for (const name of names) made.api.objects.set(pathOf(name), {});
    return { made, deleted: () => names.filter((name) => !made.api.objects.has(pathOf(name))) };
  }

  test("is refused before any drain, naming the claims whose data would go", async () => {
    const { made } = await withClaims();
    expect(await failureOf(made.cluster.removeNode(WORKER))).toMatchObject({
      code: "NODE_HOLDS_VOLUMES",
      message: expect.stringMatching(/:\n {2}app\/here\n {2}app\/driver$/),
    });
    expect([await made.containers(), made.ran(/ drain /)]).toEqual([[NODE, WORKER], []]);
  });

  test("by force deletes those claims and no others", async () => {
    const { made, deleted } = await withClaims();
    await made.cluster.removeNode(WORKER, { force: true });
    expect([await made.containers(), deleted()]).toEqual([[NODE], ["here", "driver"]]);
  });
});
