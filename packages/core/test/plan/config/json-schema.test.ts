import { expect, test } from "vitest";
import { z } from "zod";
import { configSchema } from "../../../src/plan/config/json-schema.ts";
import { cluster, vault } from "./helpers.ts";

const rule = z.object({
  name: z.string(),
  get rules() {
    return z.array(rule).optional();
  },
});
const schema = z.fromJSONSchema(configSchema([vault, { key: "rule", schema: rule }]));
const CLUSTER = { kind: "Cluster", apiVersion: "kind.x-k8s.io/v1alpha4" };
const EXTENSIONS = { kind: "Extensions", apiVersion: "kindred/v1alpha1" };

test("the schema knows every field of a loaded config", async () => {
  const loaded = await cluster(
    "nodes: [{extraMounts: [{hostPath: a, containerPath: /a}], extraPortMappings: [{containerPort: 1}]}]",
  );
  expect(schema.safeParse({ ...CLUSTER, ...loaded }).error).toBeUndefined();
});

test.each([
  [true, { ...CLUSTER, nodes: [{ labels: { a: 1, b: null } }] }],
  [true, { ...EXTENSIONS, network: { name: "a" }, vault: { port: 1 }, cloudProvider: true }],
  [true, { ...EXTENSIONS, vault: false, rule: { name: "a", rules: [{ name: "b" }] } }],
  [false, { ...EXTENSIONS, rule: { name: "a", rules: [{}] } }],
  [false, { ...EXTENSIONS, vault: { prot: 1 } }],
  [false, { ...EXTENSIONS, nodes: [] }],
  [false, { ...CLUSTER, nodes: [{ role: "master" }] }],
  [false, { ...CLUSTER, nodes: [{ extraPortMapping: [] }] }],
  [false, { name: "a" }],
])("the schema says %s of %j", (valid, document) => {
  expect(schema.safeParse(document).success).toBe(valid);
});
