import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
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

test("a bad name and a missing input are refused before a cluster is touched", async () => {
  await expect(acquireCluster({ name: "My Suite" })).rejects.toThrow("cannot be the name of test clusters");
  await expect(acquireCluster({ provider: {}, inputs: ["no/such"] })).rejects.toThrow("cannot read no/such");
});
