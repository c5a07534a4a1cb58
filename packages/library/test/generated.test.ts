import { resolve } from "node:path";
import { createKindred as createBare } from "@kindred/core";
import { compile } from "json-schema-to-typescript";
import { format, resolveConfig } from "prettier";
import { expect, test } from "vitest";
import { BUILT_IN_ADDONS, CLOUD_PROVIDER } from "../../../apps/cli/src/addons/built-in.ts";
import { createKindred } from "../src/index.ts";

const schema = await createKindred().configSchema();

async function expectFile(path, text) {
  const filepath = resolve(import.meta.dirname, path);
  const formatted = await format(text, { ...(await resolveConfig(filepath)), filepath });
  await expect(formatted).toMatchFileSnapshot(filepath);
}

test("config.schema.json is current; `pnpm docs:generate` rewrites it", () =>
  expectFile("../../../config.schema.json", JSON.stringify(schema, undefined, 2)));

test("the types of configs are current; `pnpm docs:generate` rewrites them", async () => {
  const { Cluster, Extensions, ...addons } = structuredClone(schema.definitions);
  delete Extensions.properties.kind;
  delete Extensions.properties.apiVersion;
  const options = { bannerComment: "", format: false, ignoreMinAndMaxItems: true };
  const types = [
    "// Written from the config's JSON Schema by `pnpm docs:generate`.",
    "/* eslint-disable @typescript-eslint/no-redundant-type-constituents -- the schema lets any addon be false */\n",
    await compile({ ...Cluster, required: [] }, "ClusterFields", options),
    await compile({ ...Extensions, required: [], definitions: addons }, "ExtensionFields", options),
  ];
  await expectFile("../src/documents.ts", types.join("\n"));
});

test.each([
  ...BUILT_IN_ADDONS.map((builtIn) => [builtIn.addon.key, builtIn.package]),
  ["cloudProvider", CLOUD_PROVIDER.package],
])("the library has the addon %s, and core alone asks for %s", async (key, name) => {
  expect(schema.definitions).toHaveProperty(key);
  const resolving = createBare().resolveConfig({ extensions: { [key]: true } });
  await expect(resolving).rejects.toThrow(`needs the package ${name};`);
});

test("a caller's addon is added, or replaces ours of the same key", async () => {
  const refusing = { version: 1, vendor: "test", validate: () => ({ issues: [{ message: "is mine" }] }) };
  const addons = ["registry", "hello"].map((key) => ({ key, schema: { "~standard": refusing } }));
  for (const { key } of addons) {
    const rendering = createKindred({ addons }).renderConfig({ extensions: { [key]: true } });
    await expect(rendering).rejects.toThrow("is mine");
  }
});
