import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { afterEach, beforeEach, expect, test } from "vitest";
import { copyWithDependencies } from "../../../src/features/plugin-store/package-files.ts";
import { deletePlugin, discoverAddons, installPlugin, listPlugins } from "../../../src/index.ts";
import { chooseProvider } from "../../../src/internal.ts";
import { findPluginPackages } from "../../../src/kernel/plugins/packages.ts";

let root, options, store;
beforeEach(() => {
  root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "kindred's plugins-")));
  options = { env: { XDG_DATA_HOME: join(root, "data") } };
  store = join(root, "data/kindred/plugins/v1");
});
afterEach(() => fs.rmSync(root, { recursive: true }));

function write(path, content) {
  fs.mkdirSync(dirname(join(root, path)), { recursive: true });
  fs.writeFileSync(join(root, path), typeof content === "string" ? content : JSON.stringify(content));
}

const PROVIDER = `export default ({ name }) => ({
  name, ping: async () => ({ version: "1", via: "test" }), info() {},
  containers: {}, networks: {}, volumes: {}, images: {},
});`;

function plugin(directory, json = {}, code = PROVIDER) {
  const kindred = { provider: { name: "mine", contract: 1 } };
  write(`${directory}/package.json`, {
    name: "@me/mine",
    version: "1.0.0",
    type: "module",
    kindred,
    ...json,
  });
  write(`${directory}/index.js`, code);
  return join(root, directory);
}

function tarball(directory) {
  execFileSync("tar", ["-czf", join(root, "plugin.tgz"), "-C", root, directory]);
  return join(root, "plugin.tgz");
}

const installed = async () =>
  (await listPlugins(options)).filter(({ source }) => source === "user").map(({ version }) => version);

test("an installed plugin is used after its source has gone, until it is deleted", async () => {
  write("project/node_modules/needed/package.json", { main: "index.js" });
  write("project/node_modules/needed/index.js", "");
  write("project/node_modules/tool/package.json", {});
  const json = { dependencies: { needed: "1" }, devDependencies: { tool: "1" } };
  const source = plugin("project/node_modules/@me/mine", json, `import "needed";${PROVIDER}`);

  expect(await installPlugin(source, options)).toEqual([
    { kind: "provider", name: "mine", package: "@me/mine", version: "1.0.0", source: "user", usable: true },
  ]);
  fs.rmSync(join(root, "project"), { recursive: true });
  expect((await chooseProvider({ name: "mine", ...options })).name).toBe("mine");
  expect(fs.readdirSync(join(store, "me+mine/node_modules"))).toEqual(["needed"]);

  expect(await deletePlugin("mine", options)).toBe(true);
  expect(await deletePlugin("@me/mine", options)).toBe(false);
  expect(fs.readdirSync(store)).toEqual([]);
});

test("an addon installs from a tarball", async () => {
  const kindred = { addon: { key: "hello", contract: 1 } };
  plugin("package", { kindred }, `export default () => ({ key: "hello", schema: {} });`);
  await installPlugin(tarball("package"), options);
  expect((await discoverAddons(options)).map(({ key }) => key)).toContain("hello");
});

test("a newer copy replaces the older, and what a killed install left is cleared", async () => {
  await installPlugin(plugin("old"), options);
  write("data/kindred/plugins/v1/.unfinished-99999999-x/new/package.json", {});
  await installPlugin(plugin("new", { version: "2.0.0" }), options);
  expect(await installed()).toEqual(["2.0.0"]);
  expect(fs.readdirSync(store)).toEqual(["me+mine"]);
});

function cutTarball() {
  const file = tarball(plugin("package") && "package");
  fs.truncateSync(file, fs.statSync(file).size - 20);
  return file;
}

test.each([
  ["no such file or folder", () => join(root, "absent")],
  ["not a whole package archive", () => join(plugin("p"), "index.js")],
  ["not a whole package archive", cutTarball],
  ["no package.json with kindred.provider", () => plugin("p", { kindred: {} })],
  ["no valid name", () => plugin("p", { name: "../up" })],
  ["it needs absent-package", () => plugin("p", { dependencies: { "absent-package": "1" } })],
  ["written for contract 99", () => plugin("p", { kindred: { provider: { name: "x", contract: 99 } } })],
  ["default export is not a function", () => plugin("p", {}, "export default 1")],
  ['@me/mine already provides "mine"', () => plugin("p", { name: "rival" })],
  ["already installed with kindred", () => plugin("p", { name: "@kindred/provider-docker" })],
])("a refusal says %j, and keeps the earlier copy", async (reason, source) => {
  await installPlugin(plugin("old"), options);
  await expect(installPlugin(source(), options)).rejects.toMatchObject({
    code: "PLUGIN_REFUSED",
    message: expect.stringContaining(reason),
  });
  expect(await installed()).toEqual(["1.0.0"]);
  expect(fs.readdirSync(store)).toEqual(["me+mine"]);
});

test("a data directory that cannot be made is named", async () => {
  write("data", "a file");
  await expect(installPlugin(plugin("p"), options)).rejects.toMatchObject({
    code: "PLUGIN_STORE_FAILED",
    remedy: expect.stringContaining(store),
  });
});

test("only the user's plugins can be deleted, damaged ones too", async () => {
  await installPlugin(plugin("p"), options);
  await expect(deletePlugin("docker", options)).rejects.toMatchObject({ code: "PLUGIN_REFUSED" });
  expect(await deletePlugin("..", options)).toBe(false);
  fs.rmSync(join(store, "me+mine/package.json"));
  expect(await deletePlugin("@me/mine", options)).toBe(true);
});

test("the single executable takes no plugin from the project that it lies in", () => {
  write("project/package.json", {});
  plugin("project/node_modules/mine");
  const module = join(root, "project/bin/kindred");
  const embedded = [{ json: { name: "inside", kindred: {} }, load: async () => ({}) }];
  expect(findPluginPackages({ module }).map(({ name }) => name)).toEqual(["@me/mine"]);
  expect(findPluginPackages({ module, embedded }).map(({ name }) => name)).toEqual(["inside"]);
});

test("in the copy of any tree of links, every package finds the version that it found before", async () => {
  // Package N is a version of the name N % 3, and may need any later one.
  const graphs = fc.array(fc.subarray([1, 2, 3, 4, 5, 6]), { minLength: 7, maxLength: 7 });
  let run = 0;
  const property = fc.asyncProperty(graphs, async (graph) => {
    const base = `run${run++}`;
    const needs = graph.map((all, id) => new Map(all.filter((n) => n > id).map((n) => [`n${n % 3}`, n])));
    needs.forEach((names, id) => {
      const dependencies = Object.fromEntries([...names.keys()].map((name) => [name, "*"]));
      write(`${base}/${id}/package.json`, { id, dependencies });
      fs.mkdirSync(join(root, `${base}/${id}/node_modules`));
      for (const [name, n] of names)
        fs.symlinkSync(`../../${n}`, join(root, `${base}/${id}/node_modules`, name));
    });
    const copy = join(root, base, "copy");
    expect(await copyWithDependencies(join(root, base, "0"), copy, undefined)).toEqual([]);

    const find = (name, from) =>
      fs.existsSync(join(from, "node_modules", name)) || from === copy
        ? join(from, "node_modules", name)
        : find(name, dirname(from));
    const check = (directory, id) => {
      expect(JSON.parse(fs.readFileSync(join(directory, "package.json"), "utf8")).id).toBe(id);
      for (const [name, n] of needs[id]) check(find(name, directory), n);
    };
    check(copy, 0);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
