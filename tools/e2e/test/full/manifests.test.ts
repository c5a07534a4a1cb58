import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createCluster, engineContents, scratchDirectory, toYaml } from "../../src/index.ts";
import { privateCa } from "../../src/private-ca.ts";

const IMAGE = process.env.LAB_NODEJS_IMAGE;
const OPERATOR = readFileSync(new URL("../../src/converting-operator.js", import.meta.url), "utf8");
const object = (apiVersion, kind, name, fields = {}) => ({ apiVersion, kind, metadata: { name }, ...fields });

function file(name: string, content: string): string {
  const path = join(scratchDirectory(), name);
  writeFileSync(path, content);
  return path;
}

test("an object waits for an operator that comes after it to define its kind and to convert it", async () => {
  const ca = await privateCa(["operator.default.svc"]);
  const schema = { openAPIV3Schema: { type: "object" } };
  const clientConfig = { service: { namespace: "default", name: "operator" }, caBundle: btoa(ca.pem) };
  const definition = object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "peers.routing.test", {
    spec: {
      group: "routing.test",
      scope: "Namespaced",
      names: { kind: "Peer", plural: "peers" },
      versions: ["v1", "v2"].map((name) => ({ name, served: true, storage: name === "v2", schema })),
      conversion: { strategy: "Webhook", webhook: { conversionReviewVersions: ["v1"], clientConfig } },
    },
  });
  const container = {
    name: "main",
    image: IMAGE,
    command: ["node", "--input-type=module", "--eval", OPERATOR],
    env: Object.entries({
      NODE_EXTRA_CA_CERTS: "/var/run/secrets/kubernetes.io/serviceaccount/ca.crt",
      DEFINITION: JSON.stringify(definition),
      KEY: readFileSync(join(ca.directory, "server.key"), "utf8"),
      CERT: readFileSync(join(ca.directory, "server.crt"), "utf8"),
    }).map(([name, value]) => ({ name, value })),
  };
  const manifest = toYaml([
    object("routing.test/v1", "Peer", "router"),
    object("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "operator", {
      roleRef: { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: "cluster-admin" },
      subjects: [{ kind: "ServiceAccount", namespace: "default", name: "operator" }],
    }),
    object("v1", "Pod", "", {
      metadata: { name: "operator", labels: { app: "operator" } },
      spec: { serviceAccountName: "operator", containers: [container] },
    }),
    object("v1", "ServiceAccount", "operator"),
    object("v1", "Service", "operator", { spec: { selector: { app: "operator" }, ports: [{ port: 443 }] } }),
  ]);
  const extensions = { images: [IMAGE], manifests: [file("app.yaml", manifest)] };
  await using cluster = await createCluster({ name: "operator", extensions, ready: false });
  expect(await cluster.get("peers.v2.routing.test", "router")).toMatchObject({
    apiVersion: "routing.test/v2",
  });
});

test.for([
  ["kubectl", "data: {a: !!int hunter2}", /^(?![^]*hunter2)[^]*bad\.yaml:\d+: kubectl cannot read this/],
  ["the API server", "dta: {}", /bad\.yaml: ConfigMap "b" was refused: .*unknown field "dta"/],
])("a manifest that %s refuses is named, and nothing is left", async ([, field, message]) => {
  const before = await engineContents("docker");
  const text = toYaml(["a", "b"].map((name) => object("v1", "ConfigMap", name))) + field;
  const extensions = { manifests: [file("bad.yaml", text)] };
  await expect(createCluster({ name: "refused", extensions })).rejects.toThrow(message);
  expect(await engineContents("docker")).toEqual(before);
});
