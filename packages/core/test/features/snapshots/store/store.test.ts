import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { verifyArchives, writeArchive } from "../../../../src/features/snapshots/store/archives.ts";
import { checkOptions } from "../../../../src/features/snapshots/restore/checks.ts";
import {
  deleteSnapshot,
  listSnapshots,
  openSnapshot,
  saveSnapshot,
  storeDirectory,
} from "../../../../src/features/snapshots/store/store.ts";

let env: { XDG_DATA_HOME: string };
let store: string;
beforeEach(() => {
  env = { XDG_DATA_HOME: fs.mkdtempSync(join(tmpdir(), "snapshots-")) };
  store = storeDirectory(env);
  return () => fs.rmSync(env.XDG_DATA_HOME, { recursive: true });
});

const save = (name: string, meanwhile = async () => undefined) =>
  saveSnapshot(env, name, async (directory) => {
    const produce = async (output) => {
      output.write("contents");
      await meanwhile();
    };
    const digest = await writeArchive({ directory, node: "node" }, produce, {});
    return {
      createdAt: "2030-01-01T00:00:00.000Z",
      provider: "docker",
      subnets: [],
      record: { config: { cluster: { name: "dev" }, extensions: { network: {} } } },
      nodes: [{ name: "node", role: "control-plane", imageLayers: [], removed: [], ...digest }],
    };
  });
const check = async (name: string) => verifyArchives(await openSnapshot(env, name), {});
const rewrite = (file: string, from: string, to: string) => {
  const path = join(store, "base", file);
  fs.writeFileSync(path, fs.readFileSync(path, "utf8").replace(from, to));
};

test("lives in the user's data directory", () => {
  expect(storeDirectory({ HOME: "/home/me", XDG_DATA_HOME: "relative" })).toBe(
    "/home/me/.local/share/kindred/snapshots",
  );
  expect(storeDirectory({ HOME: "/home/me", LOCALAPPDATA: "/local" }, "win32")).toBe(
    "/local/kindred/snapshots",
  );
});

test("a saved snapshot is listed, whole and private until it is deleted", async () => {
  const { path } = await save("base");
  await check("base");
  expect(await listSnapshots(env)).toMatchObject([
    { name: "base", cluster: "dev", nodes: ["node"], sizeBytes: 8, path },
  ]);
  const modes = [store, path, join(path, "node.tar"), join(path, "manifest.json")].map(
    (file) => fs.statSync(file).mode & 0o777,
  );
  expect(modes).toEqual([0o700, 0o700, 0o600, 0o600]);
  expect([await deleteSnapshot(env, "base"), await deleteSnapshot(env, "base")]).toEqual([true, false]);
  expect(fs.readdirSync(store)).toEqual([]);
});

test("an unfinished snapshot is never listed, and a full disk spares earlier ones", async () => {
  await save("base");
  const failing = save("second", async () => {
    expect(await listSnapshots(env)).toMatchObject([{ name: "base" }]);
    throw Object.assign(new Error("no space"), { code: "ENOSPC", syscall: "write" });
  });
  await expect(failing).rejects.toMatchObject({ code: "DISK_FULL" });
  expect(fs.readdirSync(store)).toEqual(["base"]);
  await check("base");
});

test("never replaces a snapshot, even one saved meanwhile", async () => {
  await expect(save("base", () => save("base"))).rejects.toMatchObject({ code: "SNAPSHOT_EXISTS" });
  await expect(save("base")).rejects.toMatchObject({ code: "SNAPSHOT_EXISTS" });
  expect(fs.readdirSync(store)).toEqual(["base"]);
});

test("clears away what a killed process left", async () => {
  fs.mkdirSync(join(store, `.unfinished-${spawnSync("true").pid}-x`), { recursive: true });
  await save("base");
  expect(fs.readdirSync(store)).toEqual(["base"]);
});

test.each([
  ["SNAPSHOT_DAMAGED", "node.tar does not match", () => rewrite("node.tar", "c", "C")],
  ["SNAPSHOT_DAMAGED", "node.tar is missing", () => fs.rmSync(join(store, "base/node.tar"))],
  ["SNAPSHOT_DAMAGED", "manifest does not match", () => rewrite("manifest.json", "docker", "podman")],
  ["SNAPSHOT_DAMAGED", "manifest cannot be read", () => rewrite("manifest.json", "{", "")],
  ["SNAPSHOT_DAMAGED", "manifest is missing", () => fs.rmSync(join(store, "base/manifest.json"))],
  [
    "SNAPSHOT_TOO_NEW",
    "format version 3",
    () => rewrite("manifest.json", '"formatVersion": 2', '"formatVersion": 3'),
  ],
])("refuses with %s, yet lists and deletes it: %s", async (code, reason, harm) => {
  await save("base");
  harm();
  await expect(check("base")).rejects.toMatchObject({ code, message: expect.stringContaining(reason) });
  expect(await listSnapshots(env)).toMatchObject([{ name: "base" }]);
  expect(await deleteSnapshot(env, "base")).toBe(true);
});

test.each(["", ".", "..", "../other", "a/b", "a b", "-a", "a.", "a".repeat(101)])(
  "refuses the name %j",
  async (name) => {
    await expect(save(name)).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });
    await expect(deleteSnapshot(env, name)).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });
  },
);

test("an unknown name is answered with the known ones", async () => {
  await save("base");
  await expect(openSnapshot(env, "bsae")).rejects.toMatchObject({ remedy: "The snapshots are: base." });
});

test("a restore takes neither another name nor another shape", async () => {
  const snapshot = await save("base");
  checkOptions(snapshot, { name: "dev", extensions: { network: { name: "kind" } } });
  expect(() => checkOptions(snapshot, { name: "other" })).toThrow('cannot be restored as "other"');
  expect(() => checkOptions(snapshot, { workers: 0 })).toThrow('"workers" cannot be set');
  expect(() => checkOptions(snapshot, { extensions: { registry: {} } })).toThrow('"registry" cannot be set');
});
