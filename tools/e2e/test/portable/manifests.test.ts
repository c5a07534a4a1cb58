import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createKindred } from "@kindred/core";
import { describe, test } from "vitest";
import { BUSYBOX_IMAGE, eventually, scratchDirectory, toYaml, useCluster } from "../../src/index.ts";
import { oddSpecs } from "../../src/odd-yaml.ts";
import { FACTORIES } from "../../src/transports.ts";

const seed = Number(process.env.E2E_SEED ?? 1);
const folder = scratchDirectory();

function file(name: string, content: string | Buffer): string {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const object = (apiVersion, kind, name, fields = {}) => ({ apiVersion, kind, metadata: { name }, ...fields });
const list = (...items) => ({ apiVersion: "v1", kind: "List", items });
const oddities = (name: string, specs: string[]) =>
  specs
    .map(
      (spec, index) =>
        `---\napiVersion: odd.test/v1\nkind: Oddity\nmetadata: {name: ${name}-${index}}\n${spec}`,
    )
    .join("");

const specs = { listed: oddSpecs({ seed, isPlain: false }), mounted: oddSpecs({ seed, isPlain: true }) };
const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
const definition = object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "oddities.odd.test", {
  spec: {
    group: "odd.test",
    scope: "Namespaced",
    names: { kind: "Oddity", plural: "oddities" },
    versions: [{ name: "v1", served: true, storage: true, schema }],
  },
});
const env = ["first", "last"].map((value) => ({ name: "REPEATED", value }));
const template = object("v1", "PodTemplate", "repeats", {
  template: { spec: { containers: [{ name: "main", image: BUSYBOX_IMAGE, env }] } },
});
const service = (colour) =>
  object("v1", "Service", "twice", {
    spec: { type: "NodePort", selector: { colour }, ports: [{ port: 80, nodePort: 30_080 }] },
  });
const exported = object("storage.k8s.io/v1", "StorageClass", "", {
  metadata: { name: "exported", namespace: "ignored", resourceVersion: "7", uid: "from-another-cluster" },
  provisioner: "example.test/none",
});

file("base/kustomization.yaml", "resources: [settings.yaml]\n");
file("base/settings.yaml", toYaml([object("v1", "ConfigMap", "settings", { data: { a: "1", b: "1" } })]));
file("dev/patch.yaml", toYaml([object("v1", "ConfigMap", "settings", { data: { b: "2" } })]));
file("dev/key.bin", Buffer.from([0xff, 0, 1]));
file(
  "dev/kustomization.yaml",
  `namePrefix: dev-
resources: [../base]
patches: [{path: patch.yaml}]
secretGenerator: [{name: key, files: [key.bin], options: {disableNameSuffixHash: true}}]`,
);

const storage = file("storage.yaml", toYaml([definition]) + oddities("mounted", specs.mounted));
const cluster = useCluster({
  name: "manifests",
  config: {
    kubeadmConfigPatches: ["kind: KubeletConfiguration\nsystemReserved: {cpu: 500m, pid: '100'}"],
    nodes: [
      {
        role: "control-plane",
        extraMounts: [{ hostPath: storage, containerPath: "/kind/manifests/default-storage.yaml" }],
      },
    ],
  },
  extensions: {
    resources: { "control-plane": { memory: "3Gi" } },
    manifests: [
      file("odd.yaml", oddities("listed", specs.listed)),
      file("list.yaml", toYaml([list(template, service("red"), exported)])),
      file("again.json", JSON.stringify(service("blue"))),
      join(folder, "dev"),
    ],
  },
});

/** As text, since JavaScript would round large integers. */
async function storedSpecs(prefix: string): Promise<string[]> {
  const output = '--output=jsonpath={range .items[*]}{.metadata.name} {.spec}{"\\n"}{end}';
  const { stdout } = await cluster.kubectl(["get", "oddities", output]);
  return stdout.split("\n").flatMap((line) => (line.startsWith(prefix) ? line.slice(prefix.length) : []));
}

describe.concurrent("a cluster with manifests", () => {
  test.for(["listed", "mounted"])(
    `stores a %s file's odd values as kubectl does (seed ${seed})`,
    async (name, { expect }) => {
      await cluster.kubectl(["apply", "--filename=-"], { input: oddities(`kubectl-${name}`, specs[name]) });
      const expected = await storedSpecs(`kubectl-${name}`);
      expect(expected).toHaveLength(specs[name].length);
      expect(await storedSpecs(name)).toEqual(expected);
    },
  );

  test("stores a program's text unchanged", async ({ expect }) => {
    const data = { text: "a\x85b\x7f\u2028\ufeff\uffff😀" };
    const api = await createKindred({ provider: FACTORIES[cluster.provider]() }).cluster(cluster.name).api();
    await api.apply([object("v1", "ConfigMap", "program", { data })]);
    expect(await cluster.get("configmap", "program")).toMatchObject({ data });
  });

  test("has a List's objects, and the later of two for one name", async ({ expect }) => {
    expect(await cluster.get("podtemplate", "repeats")).toMatchObject(template);
    expect(await cluster.get("storageclass", "exported")).toMatchObject({ provisioner: "example.test/none" });
    expect(await cluster.get("service", "twice")).toMatchObject(service("blue"));
  });

  test("has what a kustomization builds from its base", async ({ expect }) => {
    expect(await cluster.get("configmap", "dev-settings")).toMatchObject({ data: { a: "1", b: "2" } });
    expect(await cluster.get("secret", "dev-key")).toMatchObject({ data: { "key.bin": "/wAB" } });
  });

  test("keeps the user's systemReserved beside the node's limit", async ({ expect }) => {
    const node = `${cluster.name}-control-plane`;
    const { stdout } = await cluster.kubectl(["get", "--raw", `/api/v1/nodes/${node}/proxy/configz`]);
    expect(JSON.parse(stdout).kubeletconfig.systemReserved).toMatchObject({ cpu: "500m", pid: "100" });
    expect(await cluster.get("node", node)).toMatchObject({ status: { allocatable: { memory: "3Gi" } } });
  });

  test("answers for the host and for a hosts block that a script adds to the Corefile", async ({
    expect,
  }) => {
    const system = ["--namespace", "kube-system"];
    const { data } = await cluster.get<{ data: { Corefile: string } }>("configmap", "coredns", ...system);
    const Corefile = data.Corefile.replace("ready\n", "$&hosts {\n192.0.2.7 shop.test\nfallthrough\n}\n");
    await cluster.kubectl([
      "patch",
      "configmap",
      "coredns",
      ...system,
      "--patch",
      JSON.stringify({ data: { Corefile } }),
    ]);
    await cluster.kubectl(["delete", "pod", ...system, "--selector=k8s-app=kube-dns", "--grace-period=1"]);
    const script = "timeout 2 nslookup -type=a shop.test. && timeout 2 nslookup host.kindred.internal.";
    expect(await eventually(() => cluster.runPod(script))).toMatch(/192\.0\.2\.7[^]*internal\s+Address: \d/);
  });
});
