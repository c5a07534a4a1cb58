import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { nameNodes } from "../../../src/contract/names.ts";
import { addonChanges } from "../../../src/features/update/addon-changes.ts";
import { nextEnvironment } from "../../../src/features/update/environment.ts";
import * as rules from "../../../src/features/update/fields.ts";
import { withoutMovedPorts } from "../../../src/features/update/moved-ports.ts";
import { planUpdate } from "../../../src/features/update/plan.ts";
import { refusalsOf } from "../../../src/features/update/refusals.ts";
import { effectsOf } from "../../../src/features/update/restarts.ts";
import { fitToCluster, PRESENT_IMAGE } from "../../../src/features/update/target.ts";
import { nodeSettings, withAddonPorts } from "../../../src/plan/addons.ts";
import { loadConfig } from "../../../src/plan/config/load.ts";
import { clusterDocument, extensionShape } from "../../../src/plan/config/schema.ts";
import { parseKubernetesVersion } from "../../../src/plan/kubeadm/version.ts";
import { withAddonVolumes } from "../../../src/plan/mounts.ts";
import { limitsOf } from "../../../src/plan/nodes.ts";
import { SEEDED } from "../../plan/config/helpers.ts";

const [FIRST, WORKER] = ["kind-control-plane", "kind-worker"];
const engine = { rootless: false, cgroupVersion: 2, cpus: 8, memoryBytes: 2 ** 34, capabilities: {} };
const addon = (key, more) => ({ key, schema: z.unknown(), ...more });
const addons = [
  addon("objects"),
  addon("door", { needs: ({ settings }) => ({ ports: [{ containerPort: 80, hostPort: settings.port }] }) }),
  addon("flags", { configure: () => ({ kubeletArgs: { v: "4" } }) }),
  addon("volume", { configure: () => ({ sharedVolumes: ["/shared"] }) }),
];
const patch = (kind, fields) => JSON.stringify({ kind, ...fields });
const mount = (containerPath) => ({ hostPath: "/host", containerPath });

function load({ extensions, ...object } = {}, defaultImage = "node:1") {
  return loadConfig({ config: { object }, extensions, defaultImage, addons, emit: () => undefined });
}

function recordOf(given, former = { env: {}, addonFiles: [] }, hostEnv = {}) {
  const config = withAddonPorts(addons, given, engine);
  const directHosts = nodeSettings(addons, config).noProxy;
  const env = nextEnvironment(former, {
    cluster: config.cluster,
    hostEnv,
    subnets: [],
    directHosts,
    formerDirectHosts: [],
  });
  return withAddonVolumes({ ...former, config, env }, addons, "call");
}

/** Plans from a cluster as a create leaves it, unless `shape` says otherwise. */
async function plan(before, after, { shape: changes, envs = [], attempted = [] } = {}) {
  const given = await load(before);
  const nodes = nameNodes("kind", given.cluster.nodes).map((node) => ({
    name: node.name,
    role: node.role,
    own: { limits: limitsOf(given, node) },
  }));
  const hasBalancer = nodes.filter(({ role }) => role === "control-plane").length > 1;
  const shape = { nodes, addedPorts: [], hasBalancer, ...changes };
  const target = fitToCluster(await load(after, PRESENT_IMAGE), given, shape);
  const refusals = refusalsOf(given, target, shape);
  if (refusals.length > 0) return { refused: refusals.map(({ field }) => field) };

  const from = recordOf(given, undefined, envs[0]);
  const to = recordOf(target.config, from, envs[1]);
  const versions = new Map(shape.nodes.map(({ name }) => [name, parseKubernetesVersion("v1.34.0")]));
  const tried = await Promise.all(attempted.map(async (each) => recordOf(await load(each), from)));
  const input = { from, attempted: tried, to, target, shape, addons, engine, versions, missingImages: [] };
  const planned = planUpdate({
    ...input,
    addonChanges: addonChanges(addons, { from, attempted: tried, to: to.config }),
  });
  return { ...planned, input, refused: planned.refusals.map(({ field }) => field) };
}

const restartsOf = ({ changes }) =>
  changes.flatMap(({ restarts }) => restarts.map(({ what, node = "" }) => `${what} ${node}`.trim()));

test("every field that a config's documents take has a rule", () => {
  const { kind, apiVersion, ...cluster } = clusterDocument.schema.properties;
  const sorted = (fields) => Object.keys(fields).sort();
  expect([kind, apiVersion]).not.toContain(undefined);
  expect(sorted(rules.CLUSTER_RULES)).toEqual(sorted(cluster));
  expect(sorted(rules.NETWORKING_RULES)).toEqual(sorted(cluster.networking.properties));
  expect(sorted(rules.NODE_RULES)).toEqual(sorted(cluster.nodes.items.properties));
  expect(sorted(rules.EXTENSION_RULES)).toEqual(sorted({ ...extensionShape, addons }));
});

const withWorker = (worker = {}, rest = {}) => ({ nodes: [{}, { role: "worker", ...worker }], ...rest });
const extended = (extensions) => withWorker({}, { extensions });
const BOTH = [`container ${FIRST}`, `container ${WORKER}`];

test.each([
  ["labels", withWorker({ labels: { a: "b" } }), []],
  ["objects", extended({ objects: true }), []],
  ["images", extended({ images: ["app:1"] }), []],
  ["flags", extended({ flags: true }), [`kubelet ${FIRST}`, `kubelet ${WORKER}`]],
  ["door", extended({ door: { port: 8080 } }), [`container ${FIRST}`]],
  ["volume", extended({ volume: true }), BOTH],
  ["extraMounts", withWorker({ extraMounts: [mount("/data")] }), [`container ${WORKER}`]],
  ["extraPortMappings", withWorker({ extraPortMappings: [{ containerPort: 80 }] }), [`container ${WORKER}`]],
  ["containerdConfigPatches", withWorker({}, { containerdConfigPatches: ["a = 1"] }), BOTH],
  ["networking.dnsSearch", withWorker({}, { networking: { dnsSearch: [] } }), BOTH],
  ["networking.kubeProxyMode", withWorker({}, { networking: { kubeProxyMode: "ipvs" } }), ["kube-proxy"]],
  [
    "runtimeConfig",
    withWorker({}, { runtimeConfig: { "api/beta": "true" } }),
    [`kubelet ${FIRST}`, `kube-apiserver ${FIRST}`],
  ],
])("a change of %s names what it restarts, in both directions", async (field, config, restarts) => {
  for (const planned of [await plan(withWorker(), config), await plan(config, withWorker())]) {
    expect(planned.changes.map((change) => change.field)).toEqual([field]);
    expect(restartsOf(planned)).toEqual(restarts);
  }
});

test.each([
  ["name", { name: "other" }],
  ["networking.podSubnet", { networking: { podSubnet: "10.1.0.0/16" } }],
  ["networking.serviceSubnet", { networking: { serviceSubnet: "10.1.0.0/16" } }],
  ["networking.ipFamily", { networking: { ipFamily: "dual" } }],
  ["networking.kubeProxyMode", { networking: { kubeProxyMode: "none" } }],
  ["network", { extensions: { network: { name: "other" } } }],
  ["apiOnly", { extensions: { apiOnly: true } }],
  ["nodes", { nodes: [{}, {}] }],
  [`image of ${FIRST}`, { nodes: [{ image: "node:2" }] }],
  [`extraMounts of ${FIRST}`, { nodes: [{ extraMounts: [mount("/var/lib/etcd")] }] }],
  [
    "ClusterConfiguration.networking",
    { kubeadmConfigPatches: [patch("ClusterConfiguration", { networking: { dnsDomain: "a.test" } })] },
  ],
])("another %s is refused", async (field, config) => {
  expect((await plan({}, config)).refused).toContainEqual(expect.stringContaining(field));
});

test("no summary quotes a patch, a proxy or an addon's settings", async () => {
  const config = {
    containerdConfigPatches: ['password = "hunter2"'],
    extensions: { objects: { token: "hunter2" } },
  };
  const envs = [{}, { HTTPS_PROXY: "http://me:hunter2@proxy" }];
  const { changes } = await plan({ extensions: { objects: { token: "" } } }, config, { envs });
  expect(changes.map(({ field }) => field)).toEqual(["containerdConfigPatches", "proxy", "objects"]);
  expect(JSON.stringify(changes)).not.toContain("hunter2");
});

test("a new node behind a proxy restarts no other", async () => {
  const env = { HTTPS_PROXY: "http://proxy" };
  const planned = await plan({}, withWorker(), { envs: [env, env] });
  expect(planned.changes).toEqual([{ field: "nodes", summary: `add ${WORKER}`, restarts: [] }]);
});

describe("after commands have changed the cluster", () => {
  const workers = (...labels) => ({ nodes: [{}, ...labels.map((n) => ({ role: "worker", labels: { n } }))] });
  const present = (...names) => ({
    nodes: [
      { name: FIRST, role: "control-plane", own: {} },
      ...names.map((name) => ({ name, role: "worker", own: {} })),
    ],
  });

  test("a deleted worker's number stays free, or is filled again", async () => {
    const shape = present(WORKER, `${WORKER}3`);
    expect((await plan(workers(1, 2, 3), workers(1, 3), { shape })).changes).toEqual([]);
    expect((await plan(workers(1, 2, 3), workers(1, 2, 3), { shape })).changes).toMatchObject([
      { summary: `add ${WORKER}2` },
    ]);
  });

  test("nodes and ports that the file lacks go, the highest number first", async () => {
    const port = { address: "127.0.0.1", hostPort: 8080, protocol: "tcp", node: FIRST, nodePort: 80 };
    const shape = { ...present(WORKER, `${WORKER}10`, `${WORKER}2`), addedPorts: [port] };
    const { changes, removed } = await plan({}, {}, { shape });
    expect(changes[0]).toMatchObject({ field: "ports", node: FIRST });
    expect(removed.map(({ name }) => name)).toEqual([`${WORKER}10`, `${WORKER}2`, WORKER]);

    const listed = {
      nodes: [{ extraPortMappings: [{ containerPort: 80, hostPort: 8080, listenAddress: "127.0.0.1" }] }],
    };
    expect((await plan({}, listed, { shape: { addedPorts: [port] } })).changes).toEqual([]);
  });

  test("one control plane stays behind its balancer, with no restart", async () => {
    const planned = await plan({ nodes: [{}, {}, {}] }, {});
    expect(planned.changes.map(({ summary }) => summary)).toEqual([`remove ${FIRST}3`, `remove ${FIRST}2`]);
    expect(planned.input.to.config.cluster.nodes).toHaveLength(2);
  });

  test("an addon that only a killed update asked for is turned off", async () => {
    const { changes } = await plan({}, {}, { attempted: [{ extensions: { objects: true } }] });
    expect(changes.map(({ field, summary }) => `${field}: ${summary}`)).toEqual([
      "objects: turn off",
      "update: settle an interrupted one",
    ]);
  });
});

test("a host port that moves to another node is given up first", async () => {
  const extraPortMappings = [{ containerPort: 80, hostPort: 8080 }];
  const { input } = await plan(withWorker({ extraPortMappings }), {
    nodes: [{ extraPortMappings }, { role: "worker" }],
  });
  expect(
    withoutMovedPorts(input.from, input.to).config.cluster.nodes.flatMap((node) => node.extraPortMappings),
  ).toEqual([]);
  expect(withoutMovedPorts(input.to, input.to)).toBeUndefined();
});

describe("for any two configs", () => {
  const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
  const node = some({
    labels: fc.constantFrom({ a: "1" }, { a: "2" }),
    extraMounts: fc.subarray([mount("/one"), mount("/two")]),
    extraPortMappings: fc.constant([{ containerPort: 80 }]),
    kubeadmConfigPatches: fc.constant([
      patch("JoinConfiguration", { nodeRegistration: { kubeletExtraArgs: { "max-pods": "9" } } }),
    ]),
  });
  const configs = fc
    .tuple(
      node,
      fc.array(node, { maxLength: 2 }),
      some({
        featureGates: fc.constantFrom({ A: true }, { A: false }),
        kubeadmConfigPatches: fc.subarray([patch("KubeletConfiguration", { maxPods: 7 })]),
        containerdConfigPatches: fc.subarray(["a = 1"]),
        networking: some({ apiServerPort: fc.constantFrom(6000, 6001), dnsSearch: fc.constant(["a.test"]) }),
        extensions: some({
          restartPolicy: fc.constant("always"),
          resources: fc.constantFrom({ worker: { cpus: 1 } }, { "control-plane": { memory: "2Gi" } }),
          door: fc.constantFrom({ port: 8080 }, { port: 8081 }),
          flags: fc.constant(true),
          volume: fc.constant(true),
        }),
      }),
    )
    .map(([first, workers, rest]) => ({
      nodes: [first, ...workers.map((each) => ({ ...each, role: "worker" }))],
      ...rest,
    }));
  const holds = (property) =>
    fc.assert(fc.asyncProperty(configs, configs, property), { ...SEEDED, numRuns: 60 });

  test("the plan is empty just if they are the same", { timeout: 60_000 }, () =>
    holds(async (before, after) => {
      expect((await plan(after, after)).changes).toEqual([]);
      const { changes, input } = await plan(before, after);
      expect(input.target.config).toEqual(await load(after));
      if (changes.length === 0) expect(await load(before)).toEqual(await load(after));
    }),
  );

  test("nothing restarts that no change names", { timeout: 60_000 }, () =>
    holds(async (before, after) => {
      const planned = await plan(before, after);
      const { from, to, shape, target } = planned.input;
      const nodes = shape.nodes.filter(({ name }) => target.names.includes(name));
      const whole = effectsOf(
        { record: from, nodes },
        { record: to, nodes: nodes.map((each) => ({ ...each, own: {} })) },
        planned.input,
      );
      expect(restartsOf(planned)).toEqual(expect.arrayContaining(restartsOf({ changes: [whole] })));
    }),
  );
});
