import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { fakeProvider } from "../../../../provider-kit/src/testing/index.ts";
import { createKindred } from "../../../src/index.ts";
import { discoverAddonsIn } from "../../../src/kernel/plugins/plugin.ts";
import { chooseProviderIn, listProvidersIn } from "../../../src/kernel/plugins/providers.ts";

let root: string;
beforeEach(() => void (root = realpathSync(mkdtempSync(join(tmpdir(), "kindred-plugins-")))));
afterEach(() => rmSync(root, { recursive: true }));

function write(path, content) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), typeof content === "string" ? content : JSON.stringify(content));
}

function link(path, target) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  symlinkSync(join(root, target), join(root, path));
}

const factory = (ping = `return { version: "1.2", via: options.name }`) => `
  export default (options) => ({
    name: options.name, async ping() { ${ping} }, info() {},
    containers: {}, networks: {}, volumes: {}, images: {},
  });`;
const down = (reason) => factory(`throw new Error(${JSON.stringify(reason)})`);

function plugin(directory, name, { code = factory(), json = {}, ...manifest } = {}) {
  write(`${directory}/package.json`, {
    name: `@kindred/provider-${name}`,
    version: "3.0.0",
    type: "module",
    kindred: { provider: { name, contract: 1, ...manifest } },
    ...json,
  });
  write(`${directory}/index.js`, code);
}

function app(directory, launcher = `${directory}/bin/kindred.js`) {
  write(`${directory}/package.json`, { name: "@kindred/cli" });
  write(`${directory}/bin/kindred.js`, "");
  return { module: join(root, directory, "dist/main.js"), launcher: join(root, launcher) };
}

const found = async (installation) => (await listProvidersIn(installation, {})).map(({ name }) => name);

describe("where plugins are found", () => {
  test("beside the app, and not above its project", async () => {
    plugin("project/node_modules/@kindred/provider-a", "a");
    plugin("project/node_modules/unscoped", "b");
    plugin("node_modules/@kindred/provider-c", "c");
    expect(await found(app("project/node_modules/@kindred/cli"))).toEqual(["a", "b"]);
  });

  test("in a pnpm project, whose packages are links", async () => {
    plugin("project/node_modules/.pnpm/a/node_modules/a", "a");
    link("project/node_modules/a", "project/node_modules/.pnpm/a/node_modules/a");
    expect(await found(app("project/node_modules/.pnpm/cli/node_modules/@kindred/cli"))).toEqual(["a"]);
  });

  test("in each of pnpm's global projects", async () => {
    plugin("pnpm/global/v11/2/node_modules/a", "a");
    link("pnpm/global/v11/1/node_modules/cli", "store/links/node_modules/cli");
    const launcher = "pnpm/global/v11/1/node_modules/cli/bin/kindred.js";
    expect(await found(app("store/links/node_modules/cli", launcher))).toEqual(["a"]);
  });

  test("in the prefix that a checkout is linked into", async () => {
    plugin("prefix/lib/node_modules/a", "a");
    link("prefix/lib/node_modules/kindred", "checkout");
    link("prefix/bin/kindred", "prefix/lib/node_modules/kindred/apps/cli/bin/kindred.js");
    expect(await found(app("checkout/apps/cli", "prefix/bin/kindred"))).toEqual(["a"]);
  });

  test("inside the package that bundles the app, and beside it", async () => {
    write("node_modules/kindred/package.json", { name: "kindred", kindred: { bundled: ["packages/a"] } });
    plugin("node_modules/kindred/packages/a", "a");
    plugin("node_modules/b", "b");
    expect(await found(app("node_modules/kindred/apps/cli"))).toEqual(["a", "b"]);
  });

  test("not beside another program that loads the library", async () => {
    plugin("tools/node_modules/a", "a");
    const { launcher } = app("tools/node_modules/runner");
    expect(await found({ module: join(root, "project/node_modules/core/index.js"), launcher })).toEqual([]);
  });

  test("not in the working directory", async ({ onTestFinished }) => {
    plugin("work/node_modules/a", "a");
    const before = process.cwd();
    onTestFinished(() => process.chdir(before));
    process.chdir(join(root, "work"));
    expect(await found(app("prefix/node_modules/cli"))).toEqual([]);
  });
});

describe("choosing a provider", () => {
  const choose = (options = {}) => chooseProviderIn(app("node_modules/cli"), options);

  test("takes the first engine that answers, by priority, and loads no later plugin", async () => {
    plugin("node_modules/a", "a", { priority: 10, code: "throw new Error('loaded')" });
    plugin("node_modules/b", "b", { priority: 20 });
    plugin("node_modules/c", "c", { priority: 30, code: down("stopped") });
    const events = [];
    expect((await choose({ onEvent: (event) => events.push(event) })).name).toBe("b");
    expect(events).toEqual([]);
  });

  test("names an installed engine that does not answer, and a delete that finds nothing then fails", async () => {
    const silent = factory('throw Object.assign(new Error("refused"), { installed: true })');
    plugin("node_modules/a", "a", { priority: 30, code: silent });
    plugin("node_modules/b", "b");
    const events = [];
    const provider = await choose({ onEvent: (event) => events.push(event) });
    expect(events).toMatchObject([
      { type: "warning", message: expect.stringMatching(/Could not ask a.*refused/) },
    ]);

    Object.assign(provider, fakeProvider({ name: "b" }));
    await expect(createKindred({ provider }).cluster().delete({ kubeconfig: false })).rejects.toMatchObject({
      code: "ENGINE_UNAVAILABLE",
      remedy: expect.stringContaining("--provider b"),
    });
  });

  test("tries third parties last, whatever priority they claim", async () => {
    plugin("node_modules/a", "a", { priority: 99, json: { name: "acme" } });
    plugin("node_modules/b", "b");
    expect((await choose()).name).toBe("b");
  });

  test("passes an alias on to the plugin", async () => {
    plugin("node_modules/a", "a", { aliases: ["other"] });
    expect((await choose({ name: "other" })).name).toBe("other");
  });

  test("never falls back from a name", async () => {
    plugin("node_modules/a", "a");
    plugin("node_modules/b", "b", { code: down("b is stopped") });
    await expect(choose({ name: "b" })).rejects.toThrow("b is stopped");
    await expect(choose({ name: "c" })).rejects.toMatchObject({
      code: "PROVIDER_NOT_FOUND",
      remedy: expect.stringContaining("one of a, b"),
    });
  });

  test("lists each engine tried and why it failed", async () => {
    plugin("node_modules/a", "a", { code: down("not installed") });
    plugin("node_modules/b", "b", { code: down("permission\ndenied") });
    await expect(choose()).rejects.toMatchObject({
      code: "ENGINE_UNAVAILABLE",
      message: "no container engine is usable\n  a: not installed\n  b: permission denied",
    });
  });

  test("says what to install when there is no plugin", async () => {
    await expect(choose()).rejects.toMatchObject({
      remedy: expect.stringContaining("@kindred/provider-docker"),
    });
  });

  test("rejects with the signal's reason", async () => {
    plugin("node_modules/a", "a");
    await expect(choose({ signal: AbortSignal.abort("stop") })).rejects.toBe("stop");
  });

  test("loads a plugin's main export when it names no entry", async () => {
    const exports = { ".": { types: "./x.d.ts", require: "./x.cjs", import: { default: "./lib/x.js" } } };
    plugin("node_modules/a", "a", { code: "", json: { exports } });
    write("node_modules/a/lib/x.js", factory());
    expect((await choose()).name).toBe("a");
  });

  test.each([
    [{ contract: 2 }, "written for contract 2"],
    [{ contract: undefined }, "kindred.provider.contract"],
    [{ name: 7 }, "kindred.provider.name"],
    [{ entry: "missing.js" }, "missing.js"],
    [{ code: "throw new Error('boom')" }, "boom"],
    [{ code: "export default 1" }, "not a function"],
    [{ code: "export default () => ({ name: 'a' })" }, "lacks ping"],
  ])("warns once of the broken plugin %j, and goes on", async (broken, reason) => {
    plugin("node_modules/a", "a", broken);
    plugin("node_modules/b", "b");
    const events = [];
    expect((await choose({ onEvent: (event) => events.push(event) })).name).toBe("b");
    expect(events).toMatchObject([{ type: "warning", message: expect.stringContaining(reason) }]);
    expect(events[0].message).toContain("@kindred/provider-a");
  });
});

test("lists each provider with its engine's version, or why it is not usable", async () => {
  plugin("node_modules/a", "a");
  plugin("node_modules/b", "b", { code: down("stopped") });
  plugin("node_modules/c", "a", { json: { name: "impostor" } });
  expect(await listProvidersIn(app("node_modules/cli"), {})).toMatchObject([
    { name: "a", package: "@kindred/provider-a", version: "3.0.0", usable: true, engine: { version: "1.2" } },
    { name: "b", usable: false, reason: "stopped" },
    { package: "impostor", usable: false, reason: expect.stringContaining('already provides "a"') },
  ]);
});

test("discovers addons, and warns of a broken one", async () => {
  for (const [key, code] of [
    ["good", `export default () => ({ key: "good", schema: {} })`],
    ["bad", "export {}"],
  ]) {
    const kindred = { addon: { key, contract: 1, entry: "./addon.mjs" } };
    write(`node_modules/${key}/package.json`, { name: key, kindred });
    write(`node_modules/${key}/addon.mjs`, code);
  }
  const events = [];
  const addons = await discoverAddonsIn(app("node_modules/cli"), { onEvent: (event) => events.push(event) });
  expect(addons.map(({ key }) => key)).toEqual(["good"]);
  expect(events).toMatchObject([{ message: expect.stringContaining("the plugin bad cannot be used") }]);
});
