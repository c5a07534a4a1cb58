import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { checkout, manifestOf, publishedPackages } from "../workspace.js";
import { asUser, expectComplete, expectLibrary, runInstalled, scratch } from "./installed.ts";
import { libraryProject } from "./library-project.ts";

const root = scratch();
let project, tarball;

beforeAll(async () => {
  ({ project, tarball } = await libraryProject(root));
});

test("every package has the root's version, and a README", () => {
  for (const { name, version, directory } of publishedPackages())
    expect([name, version, existsSync(join(directory, "README.md"))]).toEqual([
      name,
      manifestOf(checkout).version,
      true,
    ]);
});

test("the tarball has no scripts and no dependencies", () => {
  const keys = Object.keys(manifestOf(join(project, "node_modules/kindred")));
  expect(keys.filter((key) => /scripts|dependencies/i.test(key))).toEqual([]);
});

test("installed globally, it has both commands, and its shim needs no node on PATH", async () => {
  const prefix = join(root, "global");
  await asUser()("npm", ["install", "--global", "--offline", "--prefix", prefix, tarball]);
  await expectComplete(join(prefix, "bin"));

  await asUser()(join(prefix, "bin/kindred"), ["install", "kind-shim", join(root, "shim")]);
  const kind = await asUser({ PATH: "/nowhere" })(join(root, "shim/kind"), ["--version"]);
  expect(kind.stdout).toMatch(/^kind version \d/);
});

test("the library finds the providers, and has the addons on", () => expectLibrary(project));

test("the page's example of typed configs has compiled, and runs", async () => {
  expect((await asUser()(process.execPath, ["typed.js"], { cwd: project })).exitCode).toBe(0);
});

test("kindred/testing is there, with typed configs", async () => {
  const program = `import { acquireCluster } from "kindred/testing";
    // @ts-expect-error: there is no such role
    export const wrong = () => acquireCluster({ config: { object: { nodes: [{ role: "master" }] } } });
    await acquireCluster({ name: "Not A Name", extensions: { ingress: true } }).catch((error) => console.log(error.code));`;
  writeFileSync(join(project, "fixture.ts"), program);
  await asUser()(join(checkout, "node_modules/.bin/tsc"), [], { cwd: project });
  const { stdout } = await asUser()(process.execPath, ["fixture.js"], { cwd: project });
  expect(stdout).toBe("INVALID_ARGUMENT");
});

test("CommonJS can require the library, and the schema, which is the command's", async () => {
  const program = `require("kindred").createKindred(); console.log(JSON.stringify(require("kindred/config.schema.json")))`;
  writeFileSync(join(project, "schema.cjs"), program);
  const required = await asUser()(process.execPath, ["schema.cjs"], { cwd: project });
  const printed = await runInstalled(join(project, "node_modules/.bin/kindred"), ["config", "schema"]);
  expect(JSON.parse(required.stdout)).toEqual(JSON.parse(printed.stdout));
});
