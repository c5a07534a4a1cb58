import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { configDifferences } from "../../../src/plan/config/differences.ts";
import { loadConfig } from "../../../src/plan/config/load.ts";
import { configDocuments } from "../../../src/plan/config/to-documents.ts";

const load = (options) => loadConfig({ addons: [], emit: () => undefined, ...options });
const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
const oneOf = fc.constantFrom;

const node = some({
  labels: oneOf({ tier: "yes" }, { empty: "" }),
  extraMounts: oneOf(
    [{ hostPath: "/a", containerPath: "/b" }],
    [{ hostPath: "c", containerPath: "/d", readOnly: true }],
  ),
  extraPortMappings: oneOf(
    [{ containerPort: 80 }],
    [{ containerPort: 53, hostPort: -1, protocol: "UDP", listenAddress: "127.0.0.1" }],
  ),
  kubeadmConfigPatches: oneOf(["kind: InitConfiguration\nnodeRegistration: {taints: []}\n"]),
});
const cluster = some({
  name: oneOf("dev", "123"),
  nodes: fc.array(node, { minLength: 1, maxLength: 3 }),
  featureGates: oneOf({ Off: false }),
  runtimeConfig: oneOf({ "api/alpha": "false" }),
  networking: some({
    ipFamily: oneOf("ipv4", "ipv6", "dual"),
    apiServerPort: oneOf(-1, 0, 6443),
    kubeProxyMode: oneOf("iptables", "none"),
    disableDefaultCNI: fc.boolean(),
    dnsSearch: oneOf([], ["corp.test"]),
  }),
});
const extensions = some({
  network: oneOf({ name: "own" }),
  plain: fc.boolean(),
  restartPolicy: oneOf("always"),
  manifests: oneOf(["./crds", "https://example.test/a.yaml"]),
  resources: oneOf({ worker: { memory: "2 GB" } }, { "control-plane": { cpus: 1.5, memory: "1.5Gi" } }),
});

test("a config's documents resolve to the same config", async () => {
  const roundTrips = fc.asyncProperty(cluster, extensions, async (object, extensions) => {
    const config = await load({ config: { object }, extensions });
    const text = configDocuments(config)
      .map((document) => stringify(document, { version: "1.1" }))
      .join("---\n");
    const again = await load({ config: { text } });
    expect(again).toEqual(config);
    expect(configDifferences(again, config)).toEqual([]);
  });
  await fc.assert(roundTrips, { seed: 1 });
});

test("defaults are left out", async () => {
  expect(configDocuments(await load({ image: "node:1" }))).toEqual([
    {
      kind: "Cluster",
      apiVersion: "kind.x-k8s.io/v1alpha4",
      name: "kind",
      nodes: [{ role: "control-plane", image: "node:1" }],
    },
  ]);
});

test("differences are named by place, and text that may be secret is not shown", async () => {
  const patched = (password) => ({ object: { containerdConfigPatches: [`password = "${password}"`] } });
  const asked = await load({ config: patched("new"), workers: 1, extensions: { network: { name: "own" } } });
  expect(configDifferences(asked, await load({ config: patched("old") }))).toEqual([
    "nodes: a list of 2 here, but a list of 1 in the cluster",
    "containerdConfigPatches[0] differs",
    'network.name: "own" here, but not set in the cluster',
  ]);
});
