import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { patchContainerdConfig } from "../../src/plan/containerd.ts";

const CRI = "io.containerd.grpc.v1.cri";
const CONFIG = `# a comment\nversion = 2\n[plugins."${CRI}"]\nsandbox_image = "pause"\nratio = 1.0\nlimit = 3\nhosts = ["a"]\n`;
const patch = (merge: string[], json: string[] = []) => patchContainerdConfig(CONFIG, { merge, json });
const cri = (toml: string) =>
  (parse(toml, { integersAsBigInt: true }).plugins as Record<string, unknown>)[CRI];

test("without patches the file is untouched", () => {
  expect(patch([])).toEqual({ toml: CONFIG, warnings: [] });
});

test("tables merge, lists are replaced, JSON patches come last, and numbers keep their type", () => {
  const json = JSON.stringify([
    { op: "add", path: `/plugins/${CRI}/hosts/-`, value: "c" },
    { op: "test", path: `/plugins/${CRI}/limit`, value: 3 },
    { op: "add", path: `/plugins/${CRI}/more`, value: { count: 2, share: 0.5 } },
    { op: "remove", path: `/plugins/${CRI}/sandbox_image` },
  ]);
  const { toml, warnings } = patch([`[plugins."${CRI}"]\nhosts = ["b"]`, ""], [json]);
  expect(cri(toml)).toEqual({ ratio: 1, limit: 3n, hosts: ["b", "c"], more: { count: 2n, share: 0.5 } });
  expect(warnings).toEqual([]);
});

test("a key may follow its table's header on one line", () => {
  expect(cri(patch([`[plugins."${CRI}"] limit = 4`]).toml)).toMatchObject({ limit: 4n });
});

test("a patch for another config version is skipped with a warning", () => {
  const { toml, warnings } = patch(["version = 3\nroot = '/a'", "version = 2\nstate = '/b'"]);
  expect(Object.keys(parse(toml)).sort()).toEqual(["plugins", "state", "version"]);
  expect(warnings).toEqual([expect.stringContaining("version 3 matches nothing")]);
});

test("version 3's plugin names draw a warning in a version 2 file", () => {
  const { warnings } = patch([`[plugins."io.containerd.cri.v1.images"]\nsnapshotter = "native"`]);
  expect(warnings).toEqual([expect.stringContaining("plugin names of config version 3")]);
});

test("a JSON patch that does not fit is named", () => {
  expect(() => patch([], ["[]", '[{"op":"remove","path":"/none"}]'])).toThrow(
    "containerdConfigPatchesJSON6902[1] fails",
  );
  expect(() => patch([], ['[{"op":"add","path":"/a","value":[null]}]'])).toThrow("is not TOML");
});

test("a node's file without a version is refused", () => {
  expect(() => patchContainerdConfig("root = '/a'", { merge: [""], json: [] })).toThrow("it has no version");
});
