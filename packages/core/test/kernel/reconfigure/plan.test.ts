import fc from "fast-check";
import { expect, test } from "vitest";
import { createKindred } from "../../../src/index.ts";
import { planNodeChange } from "../../../src/kernel/reconfigure/plan.ts";
import { repatchContainerdConfig } from "../../../src/plan/containerd.ts";
import { parseKubernetesVersion } from "../../../src/plan/kubeadm/version.ts";
import { repeatEdit } from "../../../src/plan/patches/repeat-edit.ts";

const facts = {
  addons: [],
  engine: { rootless: false, cgroupVersion: 2, capabilities: {} },
  version: parseKubernetesVersion("1.34.3"),
};
const patch = (body) => ({ kubeadmConfigPatches: [JSON.stringify(body)] });
const ofCluster = (body) => patch({ kind: "ClusterConfiguration", ...body });
const nodes = (first = {}, worker = {}) => ({
  nodes: [{ role: "control-plane", ...first }, { role: "control-plane" }, { role: "worker", ...worker }],
});

/** What each node goes through: the first control plane, the second and the worker. */
async function changes(edit) {
  const stateOf = async (object) => {
    const config = await createKindred({ env: {} }).resolveConfig({
      config: { object: { ...nodes(), ...object } },
    });
    return { record: { config, env: {}, addonFiles: [] }, own: {} };
  };
  const [from, to] = [await stateOf({}), await stateOf(edit)];
  return ["control-plane", "control-plane2", "worker"].map((name) =>
    planNodeChange({ ...facts, name: `kind-${name}`, role: name.replace("2", ""), from, to }),
  );
}

const API = "kubelet kube-apiserver";

test.each([
  ["nothing", {}, ["", "", ""]],
  ["a label", nodes({}, { labels: { a: "b" } }), ["", "", ""]],
  ["a mount", nodes({}, { extraMounts: [{ hostPath: "/a", containerPath: "/a" }] }), ["", "", "remade"]],
  ["runtime config", { runtimeConfig: { "api/alpha": "true" } }, [API, API, ""]],
  [
    "the first control plane's own patch",
    nodes(ofCluster({ apiServer: { certSANs: ["a.test"] } })),
    [API, API, ""],
  ],
  ["a patch that no node reads", nodes({}, ofCluster({ apiServer: { certSANs: ["a.test"] } })), ["", "", ""]],
  [
    "the kubelets' config",
    patch({ kind: "KubeletConfiguration", maxPods: 200 }),
    ["kubelet", "kubelet", "kubelet"],
  ],
  [
    "the joining kubelets' flags",
    patch({ kind: "JoinConfiguration", nodeRegistration: { kubeletExtraArgs: { v: "4" } } }),
    ["", "kubelet", "kubelet"],
  ],
  ["containerd", { containerdConfigPatches: ["oom_score = 1"] }, ["remade", "remade", "remade"]],
])("a change of %s restarts no more than it must", async (_, edit, expected) => {
  const described = (await changes(edit)).map(({ remakes, restarts }) =>
    remakes ? "remade" : restarts.join(" "),
  );
  expect(described).toEqual(expected);
});

test("etcd's folder cannot change", async () => {
  const [{ fixed }] = await changes(ofCluster({ etcd: { local: { dataDir: "/tmp/etcd" } } }));
  expect(fixed).toEqual(["ClusterConfiguration.etcd.local.dataDir"]);
});

test("a containerd patch that is taken away gives back the image's value, and spares other edits", () => {
  const patches = (...merge) => ({ merge, json: [] });
  const toml = repatchContainerdConfig("version = 2\n[a]\nkept = 9\nset = 2\n[b]\nadded = 3\n", {
    original: "version = 2\n[a]\nkept = 0\nset = 1\n",
    from: patches("[a]\nset = 2\n[b]\nadded = 3"),
    to: patches(),
  });
  expect(toml.split("\n").filter(Boolean)).toEqual(["version = 2", "[a]", "kept = 9", "set = 1"]);
});

test("an edit that is repeated on its own start gives its end, and no edit changes nothing", () => {
  const key = fc.constantFrom("a", "b", "c");
  const { record } = fc.letrec((tie) => ({
    record: fc.dictionary(key, fc.oneof({ maxDepth: 3 }, fc.nat(2), tie("record")), {
      noNullPrototype: true,
    }),
  }));
  fc.assert(
    fc.property(record, record, (before, after) => {
      expect(repeatEdit(before, before, after)).toEqual(after);
      expect(repeatEdit(before, after, after)).toEqual(before);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("an edit reaches into a list of named items, and leaves what another edit did there", () => {
  const pod = (image, more) => ({ containers: [{ name: "main", image, ...more }] });
  const limits = { limits: { memory: "50Mi" } };
  expect(repeatEdit(pod("old"), pod("old", limits), pod("new", limits))).toEqual(pod("new"));
});
