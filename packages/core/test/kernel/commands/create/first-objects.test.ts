import { expect, test } from "vitest";
import { KindredError } from "../../../../src/base/errors.ts";
import { Work } from "../../../../src/base/work.ts";
import { nameNodes } from "../../../../src/contract/names.ts";
import {
  installWorkloads,
  prepareFirstObjects,
  writeFirstObjects,
} from "../../../../src/kernel/commands/create/first-objects/first-objects.ts";
import { planKubeadm } from "../../../../src/plan/kubeadm/plan.ts";
import { parseKubernetesVersion } from "../../../../src/plan/kubeadm/version.ts";
import { load } from "../../../plan/config/helpers.ts";

const NODE = "kind-control-plane";

function addon(kind, name, container = {}) {
  const [metadata, labels] = [{ name, namespace: "kube-system" }, { app: name }];
  const template = { metadata: { labels }, spec: { containers: [container] } };
  return [
    { apiVersion: "apps/v1", kind, metadata, spec: { selector: { matchLabels: labels }, template } },
    { apiVersion: "v1", kind: "ServiceAccount", metadata },
  ]
    .map((object) => `---\n${JSON.stringify(object)}\n`)
    .join("");
}

/** Runs all three calls on a fake node and API server, and tells what each of those was asked. */
async function install({ cluster = {}, version = "v1.34.0", dns, hasProxy, limited, refuses } = {}) {
  const config = await load("", { config: { object: cluster } });
  const [node] = nameNodes("kind", config.cluster.nodes);
  const kubeadmInput = {
    ...{ cluster: config.cluster, node, version: parseKubernetesVersion(version), kubeletArgs: {} },
    addresses: { ipv4: "192.0.2.2" },
  };
  const [commands, created, patches] = [[], [], {}];
  const printed = {
    "kube-proxy": addon("DaemonSet", "kube-proxy"),
    coredns: dns ?? addon("Deployment", "coredns", { readinessProbe: {} }),
  };
  const handle = {
    name: NODE,
    readFile: async () => Buffer.from("the CA"),
    exec: async ({ argv }) => ({ exitCode: argv[0] === "grep" && hasProxy ? 0 : 1, stdout: "", stderr: "" }),
    async run({ argv }) {
      if (argv.includes("--print-manifest")) return printed[argv[argv.indexOf("addon") + 1]];
      commands.push(argv.includes("addon") ? `addon ${argv[argv.indexOf("addon") + 1]}` : argv[4]);
      return "";
    },
  };
  const first = {
    ...{ config: node, handle, isFirst: true, version: kubeadmInput.version },
    kubeadmInput: { ...kubeadmInput, limited },
    documents: planKubeadm(kubeadmInput).documents,
    imageFiles: new Map([["manifests/default-cni.yaml", Buffer.from(addon("DaemonSet", "kindnet"))]]),
  };
  const api = {
    apply: async () => undefined,
    applyManifests: async () => undefined,
    async request({ method = "GET", path, body }) {
      const code = path === "/readyz" ? "API_ERROR" : refuses?.(body, created);
      if (code) throw new KindredError(code, "refused");
      if (method === "POST") created.push(body);
      if (method === "PATCH") patches[path] = body;
      const app = /labelSelector=app%3D([\w-]+)/.exec(path)?.[1];
      const labels = { "controller-revision-hash": `hash-of-${app}` };
      return { items: [{ metadata: { name: `${app}-abcde`, labels } }] };
    },
  };
  await new Work({ emit: () => undefined }).together(async (work) => {
    const objects = await prepareFirstObjects(work, { first, config, corefileEdit: Promise.resolve() });
    const written = await writeFirstObjects(work, api, objects);
    await installWorkloads(work, api, { objects, written, initFinished: Promise.resolve() });
  });
  const names = created.map(({ kind, metadata }) => `${kind} ${metadata.name ?? metadata.generateName}`);
  return { commands, created, patches, names, pods: created.filter(({ kind }) => kind === "Pod") };
}

test("each first pod comes after all that it needs, and before its owner", async () => {
  const { names, pods, commands } = await install();
  for (const [name, owner] of [
    ["kindnet", "DaemonSet"],
    ["kube-proxy", "DaemonSet"],
    ["coredns", "Deployment"],
  ]) {
    const at = names.findIndex((each) => each.startsWith(`Pod ${name}-`));
    const needs = ["Service kubernetes", "ConfigMap kube-root-ca.crt", "PriorityClass system-node-critical"];
    expect(names.slice(0, at)).toEqual(expect.arrayContaining([...needs, `ServiceAccount ${name}`]));
    expect(names.slice(at)).toContain(`${owner} ${name}`);
  }
  expect(pods.map(({ spec }) => spec.nodeName)).toEqual([NODE, NODE, NODE]);
  expect(commands).toEqual(["at-once", "confirm"]);
});

test("the Node gets its pod range, and a DaemonSet's pod its controller's hash", async () => {
  expect((await install()).patches).toMatchObject({
    [`/api/v1/nodes/${NODE}`]: { spec: { podCIDRs: ["10.244.0.0/24"] } },
    "/api/v1/namespaces/kube-system/pods/kube-proxy-abcde": {
      metadata: { labels: { "controller-revision-hash": "hash-of-kube-proxy" } },
    },
  });
});

test.each([
  ["a kubeadm patch", { cluster: { kubeadmConfigPatches: ["{kind: ClusterConfiguration, scheduler: {}}"] } }],
  ["another CNI", { cluster: { networking: { disableDefaultCNI: true } } }],
  ["no kube-proxy", { cluster: { networking: { kubeProxyMode: "none" } } }],
  [
    "a zone",
    { cluster: { nodes: [{ role: "control-plane", labels: { "topology.kubernetes.io/zone": "a" } }] } },
  ],
  ["limits", { limited: { limits: { cpus: 1 } } }],
  ["a newer Kubernetes", { version: "v1.99.0" }],
])("with %s, pods and the pod network are left to Kubernetes", async (_, options) => {
  const { names, pods, commands, patches } = await install(options);
  expect({ pods, commands, patches }).toEqual({ pods: [], commands: [], patches: {} });
  expect(names).toContain("Deployment coredns");
});

test("a kubeadm that cannot print its addons installs them", async () => {
  const { commands, pods } = await install({ version: "v1.31.0" });
  expect(commands.sort()).toEqual(["addon coredns", "addon kube-proxy"]);
  expect(pods).toEqual([]);
});

test("behind a proxy, kubeadm installs kube-proxy, which then has the variables", async () => {
  const { commands, names } = await install({ hasProxy: true });
  expect(commands).toContain("addon kube-proxy");
  expect(names).not.toContain("DaemonSet kube-proxy");
});

test("what a starting server refuses is tried again", async () => {
  const refused = new Set();
  const refuses = (body) => body?.kind && !refused.has(body) && refused.add(body) && "NOT_FOUND";
  const { pods, commands } = await install({ refuses });
  expect(pods).toHaveLength(3);
  expect(commands).toEqual(["at-once", "confirm"]);
});

test("if an addon cannot be written, kubeadm installs it, and kindnet is still awaited", async () => {
  const refuses = (body) => body?.kind === "Deployment" && "API_UNREACHABLE";
  expect((await install({ refuses })).commands.sort()).toEqual(["addon coredns", "at-once", "confirm"]);
});

test.each([
  ["looks every second", addon("Deployment", "coredns", { readinessProbe: {} }), 1],
  [
    "keeps a patch's period, as kubeadm prints it",
    addon("Deployment", "coredns", { readinessProbe: { periodSeconds: 5 } }).replace(
      "---\n",
      '[patches] Reading patches from path "/patches"\n---',
    ),
    5,
  ],
])("CoreDNS's readiness probe %s", async (_, dns, periodSeconds) => {
  const { spec } = (await install({ dns })).created.find(({ kind }) => kind === "Deployment");
  expect(spec.template.spec.containers[0].readinessProbe).toEqual({ periodSeconds, failureThreshold: 30 });
});
