import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { checkpointNames } from "../src/fingerprints.ts";
import { acquireCluster } from "../src/index.ts";
import { takeSlot } from "../src/slots.ts";

function scratch() {
  const directory = mkdtempSync(join(tmpdir(), "kindred-testing-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  return directory;
}

test("workers that start together never share a slot", async () => {
  const directory = scratch();
  const slots = await Promise.all(Array.from({ length: 12 }, () => takeSlot(directory)));
  expect(new Set(slots.map(({ number }) => number)).size).toBe(12);
});

test("a slot is free again once it is released, or its holder has died", async () => {
  const directory = scratch();
  writeFileSync(join(directory, `1.${spawnSync(process.execPath, ["--version"]).pid}.x`), "");
  const [first, second] = [await takeSlot(directory), await takeSlot(directory)];
  await first.release();
  expect([first.number, second.number, (await takeSlot(directory)).number]).toEqual([1, 2, 1]);
});

test("a change to the set-up keeps the empty checkpoint, and a change to the config keeps neither", async () => {
  const directory = scratch();
  mkdirSync(join(directory, "manifests"));
  const write = (file, text) => writeFileSync(join(directory, file), text);
  write("manifests/a.yaml", "1");
  write("config.yaml", "1");
  let id = "first";
  const provider = { images: { inspect: async () => ({ id }) } };
  const options = {
    config: { file: join(directory, "config.yaml") },
    inputs: [join(directory, "manifests")],
    images: ["app"],
  };
  let last = await checkpointNames(provider, options);
  const changedBy = async (change) => {
    change();
    const [before, now] = [last, (last = await checkpointNames(provider, options))];
    return Object.keys(now).filter((name) => now[name] !== before[name]);
  };
  expect(await changedBy(() => write("manifests/a.yaml", "1"))).toEqual([]);
  expect(await changedBy(() => write("manifests/a.yaml", "2"))).toEqual(["prepared"]);
  expect(await changedBy(() => (id = "rebuilt"))).toEqual(["prepared"]);
  expect(await changedBy(() => (options.setup = () => "new"))).toEqual(["prepared"]);
  expect(await changedBy(() => write("config.yaml", "2"))).toEqual(["empty", "prepared"]);
});

test("a bad name and a missing input are refused before a cluster is touched", async () => {
  await expect(acquireCluster({ name: "My Suite" })).rejects.toThrow("cannot be the name of test clusters");
  await expect(acquireCluster({ provider: {}, inputs: ["no/such"] })).rejects.toThrow("cannot read no/such");
});
