import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { kindred, temporaryDirectory } from "./harness.ts";

const run = (line) => kindred(line, { env: { XDG_DATA_HOME: temporaryDirectory() } });

test("get plugins lists the addons that are built in", async () => {
  const plugins = JSON.parse((await run("get plugins -o json")).stdout);
  const builtIn = plugins.filter(
    ({ kind, source, usable }) => kind === "addon" && source === "built-in" && usable,
  );
  expect(builtIn.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["ingress", "registry", "credentialProviders", "simulatedNodes"]),
  );
});

test("a built-in addon cannot be deleted", async () => {
  expect(await run("delete plugin ingress")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("It is a part of kindred, and stays."),
  });
});

test("a plugin cannot take the key of a built-in addon", async () => {
  const folder = temporaryDirectory();
  const manifest = { name: "mine", kindred: { addon: { key: "registry", contract: 2 } } };
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest));
  expect(await run(["install", "plugin", folder])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('@kindred/addon-registry already provides "registry"'),
  });
});
