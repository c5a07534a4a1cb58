import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { SEEDED } from "../config/helpers.ts";
import { flags, plan, V1BETA3, V1BETA4 } from "./helpers.ts";

const apiServer = (fields: string, more = "") =>
  `{kind: ClusterConfiguration, apiServer: {${fields}}, ${more}}`;
const apiServerFlags = async (version: string, ...kubeadmConfigPatches: string[]) =>
  flags((await plan({ kubeadmConfigPatches }, version)).ClusterConfiguration.apiServer.extraArgs);
const kubelet = async (...kubeadmConfigPatches: string[]) =>
  (await plan({ kubeadmConfigPatches })).KubeletConfiguration;

test("the order is cluster merge, cluster JSON, node merge, node JSON", async () => {
  const patches = (owner: string) => ({
    kubeadmConfigPatchesJSON6902: [
      {
        kind: "ClusterConfiguration",
        patch: `[{op: add, path: /apiServer/certSANs/-, value: ${owner}-json}]`,
      },
    ],
    kubeadmConfigPatches: [apiServer(`certSANs: [localhost, ${owner}-merge]`)],
  });
  const { ClusterConfiguration } = await plan({ ...patches("cluster"), nodes: [patches("node")] });
  expect(ClusterConfiguration.apiServer.certSANs.join(" ")).toBe(
    "localhost 127.0.0.1 cluster-merge cluster-json node-merge node-json",
  );
});

describe("a merge patch", () => {
  test("is read as Go reads it", async () => {
    const document = await kubelet(
      "Kind: KubeletConfiguration\na: yes\nb: 'yes'\nc: 0644\nd: 1\nd: 2\ne: 2001-01-01\nf: 1:30\ng: !!str 5",
    );
    expect(document).toMatchObject({ a: true, b: "yes", c: 420, d: 2, e: "2001-01-01", f: "1:30", g: "5" });
  });

  test("may hold several documents, or none", async () => {
    const several =
      "---\nkind: KubeletConfiguration\na: 1\n--- next\n# none\n-----\nkind: KubeletConfiguration\nb: 2\n---";
    const { KubeletConfiguration, warnings } = await plan({ kubeadmConfigPatches: ["", "# none", several] });
    expect(KubeletConfiguration).toMatchObject({ a: 1, b: 2 });
    expect(warnings).toEqual([]);
  });

  test("deletes with null, and loses the old metadata stanza", async () => {
    const document = await kubelet("kind: KubeletConfiguration\nmetadata: {name: config}\nevictionHard:");
    expect(document).not.toHaveProperty("evictionHard");
    expect(document).not.toHaveProperty("metadata");
  });

  test("cannot reach a prototype", async () => {
    const document = await kubelet(
      "{kind: KubeletConfiguration, __proto__: {polluted: 1}, extraArgs: {__proto__: a}}",
    );
    expect(JSON.stringify(document)).toContain('"__proto__":{"polluted":1},"extraArgs":{"__proto__":"a"}');
    expect({}).not.toHaveProperty("polluted");
  });
});

describe.each([V1BETA3, V1BETA4])("arguments on %s", (version) => {
  test.each([
    "{v: 5, ratio: 1.10, profiling: no, runtime-config: null}",
    "[{name: v, value: 5}, {name: ratio, value: 1.10}, {name: profiling, value: no}, {name: runtime-config}]",
  ])("are merged by name and made strings from %s", async (args) => {
    const { ClusterConfiguration } = await plan(
      { kubeadmConfigPatches: [apiServer(`extraArgs: ${args}`)] },
      version,
    );
    const pairs = [
      ["v", "5"],
      ["ratio", "1.10"],
      ["profiling", "false"],
    ];
    expect(ClusterConfiguration.apiServer.extraArgs).toEqual(
      version === V1BETA3 ? Object.fromEntries(pairs) : pairs.map(([name, value]) => ({ name, value })),
    );
  });

  test("of addons survive a user's, and the tuning yields to them", async () => {
    const kubeadmConfigPatches = [
      "{kind: JoinConfiguration, nodeRegistration: {kubeletExtraArgs: [{name: v, value: '2'}]}}",
      "{kind: ClusterConfiguration, etcd: {local: {extraArgs: {tuned: never}}}}",
    ];
    const planned = await plan({ kubeadmConfigPatches }, version, { kubeletArgs: { addon: "1" } });
    expect(flags(planned.JoinConfiguration.nodeRegistration.kubeletExtraArgs).slice(3)).toEqual([
      "addon=1",
      "v=2",
    ]);
    expect(flags(planned.InitConfiguration.nodeRegistration.kubeletExtraArgs).slice(3)).toEqual(["addon=1"]);
    expect(flags(planned.ClusterConfiguration.etcd.local.extraArgs)).toEqual(["tuned=never"]);
  });
});

test("unversioned map patches give the same flags on 1.35 and 1.36", async () => {
  const args = fc.dictionary(
    fc.constantFrom("runtime-config", "a", "b", "c"),
    fc.constantFrom(null, "", "x", 1, true),
  );
  const property = fc.asyncProperty(fc.array(args, { maxLength: 4 }), async (maps) => {
    const patches = maps.map((map) => apiServer(`extraArgs: ${JSON.stringify(map)}`));
    const expected = Object.entries(Object.assign({ "runtime-config": "" }, ...maps))
      .flatMap(([name, value]) => (value === null ? [] : [`${name}=${value}`]))
      .sort();
    expect((await apiServerFlags(V1BETA3, ...patches)).sort()).toEqual(expected);
    expect((await apiServerFlags(V1BETA4, ...patches)).sort()).toEqual(expected);
  });
  await fc.assert(property, { ...SEEDED, numRuns: 100 });
});

test("a name that is repeated in one v1beta4 list is kept twice, until a later patch sets it", async () => {
  const twice = apiServer("extraArgs: [{name: issuer, value: a}, {name: issuer, value: b}]");
  expect(await apiServerFlags(V1BETA4, twice)).toEqual(["runtime-config=", "issuer=a", "issuer=b"]);
  expect(await apiServerFlags(V1BETA4, twice, apiServer("extraArgs: {issuer: c}"))).toEqual([
    "runtime-config=",
    "issuer=c",
  ]);
});

test("a map of arguments in a patch that is pinned to v1beta4 is not dropped", async () => {
  const patch = apiServer("extraArgs: {v: 2}", "apiVersion: kubeadm.k8s.io/v1beta4");
  expect(await apiServerFlags(V1BETA4, patch)).toContain("v=2");
});

test("a JSON patch that fails names itself and the version", async () => {
  const patch = "[{op: add, path: /apiServer/extraArgs/v, value: '2'}]";
  const config = { kubeadmConfigPatchesJSON6902: [{ kind: "ClusterConfiguration", patch }] };
  expect((await plan(config, V1BETA3)).ClusterConfiguration.apiServer.extraArgs.v).toBe("2");
  await expect(plan(config, V1BETA4)).rejects.toThrow(
    /JSON6902\[0\] of the cluster.*v1\.36\.0.*is in a list/,
  );
});

describe("a warning tells of", () => {
  const merge = (...kubeadmConfigPatches: string[]) => ({ kubeadmConfigPatches });
  const worker = (fields: object) => ({ nodes: [{}, { role: "worker", ...fields }] });
  const json = {
    group: "kubeadm.k8s.io",
    version: "v1beta2",
    kind: "InitConfiguration",
    patch: "[{op: remove, path: /x}]",
  };

  test.each([
    [
      "another version",
      merge("{kind: InitConfiguration, apiVersion: kubeadm.k8s.io/v1beta4}"),
      0,
      "Change its apiVersion",
    ],
    [
      "a JSON patch for another version",
      { kubeadmConfigPatchesJSON6902: [json] },
      0,
      "Change its group and version",
    ],
    ["a misspelt kind", merge("kind: KubeletConfig"), 0, 'did you mean "KubeletConfiguration"?'],
    ["a missing kind", merge("maxPods: 1"), 0, "it has no kind"],
    [
      "an absent kube-proxy",
      { ...merge("kind: KubeProxyConfiguration"), networking: { kubeProxyMode: "none" } },
      0,
      "no kube-proxy",
    ],
    ["flags written as on a command line", merge(apiServer("extraArgs: [--v=2]")), 0, "without its dashes"],
    [
      "a flag repeated on v1beta3",
      merge(apiServer("extraArgs: [{name: a, value: b}, {name: a, value: c}]")),
      0,
      "Only the last",
    ],
    [
      "a worker's kubelet patch",
      worker(merge("kind: KubeletConfiguration")),
      1,
      "Move the patch to the cluster",
    ],
    [
      "a worker's Init patch",
      worker(merge("kind: InitConfiguration")),
      1,
      "Change its kind to JoinConfiguration",
    ],
    [
      "the first node's Join patch",
      { nodes: [merge("kind: JoinConfiguration")] },
      0,
      "Change its kind to InitConfiguration",
    ],
    [
      "labels that a patch replaces",
      worker({
        labels: { a: "b" },
        ...merge("{kind: JoinConfiguration, nodeRegistration: {kubeletExtraArgs: {node-labels: c=d}}}"),
      }),
      1,
      "replaces a node's",
    ],
  ])("%s", async (_, config, nodeIndex, message) => {
    expect((await plan(config, V1BETA3, { nodeIndex })).warnings).toEqual([expect.stringContaining(message)]);
  });

  test("nothing when every node repeats the same patches", async () => {
    const patches = merge("kind: InitConfiguration", "kind: JoinConfiguration", "kind: KubeletConfiguration");
    const config = { nodes: [{ role: "worker", ...patches }, patches] };
    for (const nodeIndex of [0, 1]) expect((await plan(config, V1BETA3, { nodeIndex })).warnings).toEqual([]);
  });
});
