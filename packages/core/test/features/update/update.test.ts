import { describe, expect, test } from "vitest";
import { z } from "zod";
import { KindredError } from "../../../src/index.ts";
import { API_MANIFEST, MISTYPED, withChanges } from "../../world/changes.ts";
import { DATA } from "../../world/nodes.ts";
import { failureOf, NODE, world } from "../../world/world.ts";

const CONFIG_MAPS = "/api/v1/configmaps";
const configMap = (name) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name } });

/** An addon that knows nothing of updates. It applies a ConfigMap of each name, and has a file for each. */
function thirdParty(calls = []) {
  const apply = async ({ cluster, settings }) => {
    await (await cluster.api()).apply(settings.map(configMap));
    if (settings.includes("broken")) throw new KindredError("NOT_READY", "it is broken");
  };
  return {
    key: "theirs",
    schema: z.array(z.string()),
    prepare: async ({ settings }) => settings.map((name) => ({ path: `/etc/theirs/${name}`, content: name })),
    steps: [{ id: "apply", title: "Applying", needs: ["api"], run: apply }],
    stop: async () => void calls.push("stop"),
    remove: async () => void calls.push("remove"),
  };
}

async function running({ addons = [thirdParty()], engine, ...options } = {}) {
  const made = await world({ addons, ...engine });
  withChanges(made);
  await made.create(options);
  const has = (name) => made.api.objects.has(`${CONFIG_MAPS}/${name}`);
  return Object.assign(made, {
    update: (options) => made.cluster.update({ onEvent: made.onEvent, ...options }),
    /** The config that the world's create gives, with other fields. */
    configWith: (fields = {}) => ({
      object: { ...fields, networking: { apiServerPort: made.api.port, ...fields.networking } },
    }),
    configMaps: (...names) => names.filter(has),
    addons: async () => (await made.cluster.config()).extensions.addons,
  });
}

test("with nothing to do, and in a dry run, nothing is written", async () => {
  const made = await running();
  made.commands.length = 0;
  expect((await made.update({ config: made.configWith() })).changes).toEqual([]);
  expect((await made.update({})).changes).toEqual([]);
  expect(await made.update({ workers: 1, extensions: { theirs: ["a"] }, dryRun: true })).toEqual({
    cluster: "dev",
    changes: [
      { field: "theirs", summary: "turn on", restarts: [] },
      { field: "nodes", summary: "add dev-worker", restarts: [] },
    ],
    losses: [],
    outdatedCheckpoints: [],
  });
  expect(made.ran(/--extract|kubeadm|systemctl/)).toEqual([]);
  expect(await made.containers()).toEqual([NODE]);
});

test("a refusal names each field with its reason", async () => {
  const made = await running();
  const config = made.configWith({
    nodes: [{ image: "node:next" }, {}],
    networking: { podSubnet: "10.1.0.0/16" },
  });
  const { code, message, remedy } = await failureOf(made.update({ config }));
  expect(code).toBe("UPDATE_REFUSED");
  expect(message.split("\n").slice(1)).toEqual([
    expect.stringMatching(/^ {2}networking.podSubnet: each node/),
    expect.stringMatching(`^ {2}image of ${NODE}: it has`),
    expect.stringMatching(/^ {2}nodes: a second control plane/),
  ]);
  expect(remedy).toContain("kindred upgrade cluster --name dev --image node:next");
});

test.each([true, false])("a cluster that kind made is refused by name, with dryRun %s", async (dryRun) => {
  const made = await world();
  const labels = { "io.x-k8s.kind.cluster": "dev", "io.x-k8s.kind.role": "control-plane" };
  const { containers } = made.provider;
  await containers.start(
    await containers.create({ name: NODE, image: "example.test/node:v1.34.0", labels }, {}),
    {},
  );
  await expect(made.cluster.update({ workers: 1, dryRun })).rejects.toMatchObject({
    code: "MADE_BY_KIND",
    message: expect.stringContaining('cluster "dev" was made by kind'),
  });
});

test("nodes come and go, and the cluster's config follows", async () => {
  const made = await running();
  await made.update({ workers: 2 });
  expect(made.nodeObjects()).toEqual([NODE, "dev-worker", "dev-worker2"]);
  await made.create({ workers: 2, ifMissing: true });
  await made.update({ workers: 1 });
  expect([await made.containers(), made.nodeObjects()]).toEqual(Array(2).fill([NODE, "dev-worker"]));
});

test("once a node is gone, a failure leaves the update unfinished, which status says", async () => {
  const made = await running({ workers: 2 });
  const unfinished = async () => (await made.cluster.status()).checks.filter(({ id }) => id === "change");
  const options = { workers: 0, extensions: { theirs: ["a"] } };
  let drains = 0;
  made.beforeExec = (text) => {
    if (text.includes(" drain ") && ++drains !== 2) throw new Error("no drain");
  };
  await expect(made.update(options)).rejects.toThrow("no drain");
  expect([made.nodeObjects().length, made.configMaps("a"), await unfinished()]).toEqual([3, [], []]);

  await expect(made.update(options)).rejects.toThrow("no drain");
  expect([made.nodeObjects().length, made.configMaps("a")]).toEqual([2, ["a"]]);
  expect(await unfinished()).toMatchObject([{ message: expect.stringContaining("kindred update cluster") }]);

  await made.update({ ...options, force: true });
  expect([await made.containers(), await unfinished()]).toEqual([[NODE], []]);
});

test.each(["/var/lib", "/var/lib/containerd/snapshots", "/var/lib/kindred", "/data"])(
  "a new mount at %s, where the node keeps its own state, is refused",
  async (containerPath) => {
    const made = await running();
    made.provider
      .container(NODE)
      .writeFile("/etc/kubernetes/manifests/etcd.yaml", "    - --data-dir=/data/etcd\n");
    const nodes = [{ extraMounts: [{ hostPath: made.env.HOME, containerPath }] }];
    await expect(made.update({ config: made.configWith({ nodes }) })).rejects.toThrow(
      `${containerPath} holds the node's own state`,
    );
  },
);

test("flags keep the nodes and ports that commands added, and a config that lacks them does not", async () => {
  const made = await running();
  await made.cluster.addNode();
  await made.cluster.addPort({ hostPort: 8080, nodePort: 30080 });
  await made.update({ extensions: { theirs: ["a"] } });
  expect(await made.containers()).toHaveLength(3);
  await made.update({ config: made.configWith() });
  expect(await made.containers()).toEqual([NODE]);
});

test("a new mount takes a new container with the same data, and a mistyped flag changes nothing", async () => {
  const made = await running({ workers: 1 });
  const node = () => made.provider.container(NODE);
  node().writeFile(DATA, "kept");
  const nodes = [{ extraMounts: [{ hostPath: made.env.HOME, containerPath: "/host" }] }, { role: "worker" }];
  await made.update({ config: made.configWith({ nodes }) });
  expect([node().readFile(DATA), node().spec.mounts.at(-1).target]).toEqual(["kept", "/host"]);

  const before = await made.cluster.config();
  const kubeadmConfigPatches = [
    JSON.stringify({ kind: "ClusterConfiguration", apiServer: { extraArgs: { [MISTYPED]: "1" } } }),
  ];
  await expect(
    made.update({ config: made.configWith({ nodes: [nodes[0]], kubeadmConfigPatches }) }),
  ).rejects.toThrow(`unknown flag: --${MISTYPED}`);
  expect([await made.cluster.config(), await made.containers()]).toEqual([before, [NODE, "dev-worker"]]);
  expect([node().readFile(DATA), node().readFile(API_MANIFEST) ?? ""]).toEqual([
    "kept",
    expect.not.stringContaining(MISTYPED),
  ]);
});

test("a node that is on a further network is not made again without it", async () => {
  const made = await running();
  const { inspect } = made.provider.containers;
  made.provider.containers.inspect = async (...args) =>
    (await inspect(...args)).map((each) => ({ ...each, networks: [...each.networks, { name: "theirs" }] }));
  const nodes = [{ extraMounts: [{ hostPath: made.env.HOME, containerPath: "/host" }] }];
  await expect(made.update({ config: made.configWith({ nodes }), dryRun: true })).rejects.toThrow(
    'is also on network "theirs"',
  );
});

test("a limit is set in place where the engine can, and lifted with a new container", async () => {
  const capabilities = { limitsResources: true, changesLimits: true };
  const made = await running({ engine: { capabilities, info: { cpus: 4, memoryBytes: 2 ** 33 } } });
  const [{ container: before }] = await made.cluster.nodes();
  const extensions = { resources: { "control-plane": { cpus: 2 } } };
  const { changes } = await made.update({ extensions });
  expect(changes).toMatchObject([{ field: "resources", restarts: [{ what: "kubelet", node: NODE }] }]);
  expect((await made.cluster.nodes())[0].container).toMatchObject({ id: before.id, limits: { cpus: 2 } });
  expect((await made.update({ config: made.configWith(), extensions })).changes).toEqual([]);

  await made.update({ config: made.configWith() });
  expect(made.provider.container(NODE).spec.limits).toBeUndefined();
});

describe("an addon that knows nothing of updates", () => {
  test("goes on, changes and goes off, and takes only the objects that it created", async () => {
    const calls = [];
    const made = await running({ addons: [thirdParty(calls)] });
    await (await made.cluster.api()).apply([configMap("mine")]);
    const all = () => made.configMaps("a", "b", "c", "mine");

    await made.update({ extensions: { theirs: ["a", "b", "mine"] } });
    expect([all(), made.provider.container(NODE).readFile("/etc/theirs/a")]).toEqual([
      ["a", "b", "mine"],
      "a",
    ]);
    await made.update({ extensions: { theirs: ["b", "c"] } });
    expect([all(), calls]).toEqual([["b", "c", "mine"], []]);
    await made.update({ extensions: { theirs: false } });
    expect([all(), calls, await made.addons()]).toEqual([["mine"], ["stop", "remove"], {}]);
  });

  test.each([[{}], [{ theirs: ["a"] }]])(
    "is put back to %j if it fails, as are nodes and ports",
    async (extensions) => {
      const made = await running({ extensions });
      await made.cluster.addPort({ hostPort: 8080, nodePort: 30080 });
      const before = [await made.containers(), made.configMaps("a", "broken"), extensions];
      const update = made.update({
        config: made.configWith(),
        workers: 1,
        extensions: { theirs: ["broken"] },
      });
      await expect(update).rejects.toThrow("it is broken");
      expect([await made.containers(), made.configMaps("a", "broken"), await made.addons()]).toEqual(before);
      expect((await made.update({})).changes).toEqual([]);
    },
  );
});

test("a changed file is noticed, also where the record is an early release's, with no digests", async () => {
  let content = "first";
  const addon = {
    ...thirdParty(),
    isPrepareRepeatable: true,
    prepare: async () => [{ path: "/etc/theirs/file", content }],
  };
  const extensions = { theirs: ["a"] };
  const made = await running({ addons: [addon], extensions });
  const node = made.provider.container(NODE);
  const record = JSON.parse(node.readFile("/kind/kindred.json"));
  node.writeFile(
    "/kind/kindred.json",
    JSON.stringify({ ...record, addonFiles: [{ path: "/etc/theirs/file" }] }),
  );
  const changes = async () => (await made.update({ config: made.configWith(), extensions })).changes;

  expect(await changes()).toEqual([]);
  content = "second";
  expect(await changes()).toMatchObject([{ summary: "put its changed files on the nodes" }]);
  expect([node.readFile("/etc/theirs/file"), await changes()]).toEqual(["second", []]);
});

test("an addon's data goes only with force", async () => {
  const calls = [];
  const addon = {
    ...thirdParty(calls),
    losses: async () => ["the archive"],
    uninstall: async () => void calls.push("uninstall"),
  };
  const made = await running({ addons: [addon], extensions: { theirs: ["a"] } });
  const off = { extensions: { theirs: false } };
  expect((await made.update({ ...off, dryRun: true })).losses).toEqual(["the archive"]);
  await expect(made.update(off)).rejects.toMatchObject({ code: "UPDATE_LOSES_DATA" });
  expect([calls, made.configMaps("a")]).toEqual([[], ["a"]]);
  await made.update({ ...off, force: true });
  expect([calls, made.configMaps("a")]).toEqual([["uninstall", "remove"], []]);
});
