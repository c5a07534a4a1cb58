import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { expect } from "vitest";
import findLayers from "../../../../src/features/snapshots/store/scripts/find-layers.sh";
import restoreLayers from "../../../../src/features/snapshots/store/scripts/restore-layers.sh";
import { onLinux, scratchFolder } from "../../../scratch-folder.ts";

const LAYER = "containerd/io.containerd.snapshotter.v1.overlayfs/snapshots/1/fs";
const BLOB = "containerd/io.containerd.content.v1.content/blobs/sha256/a";
const LIST = "containerd/kindred-layers";
/** Small blobs are passed over. */
const PROGRAM = randomBytes(100_000).toString("hex");

function nodeWithLayer() {
  const node = scratchFolder({ [`${LAYER}/usr/program`]: PROGRAM, [BLOB]: "" });
  execFileSync("tar", ["--create", "--gzip", "--file", node.path(BLOB), "-C", node.path(LAYER), "usr"]);
  return node;
}

onLinux("a layer that equals its blob is listed, and is filled again from the list", () => {
  const node = nodeWithLayer();
  expect(node.run(findLayers, [node.root]).stdout).toBe(`${node.path(LAYER)} ${node.path(BLOB)}\n`);
  rmSync(node.path(`${LAYER}/usr/program`));
  expect(node.run(restoreLayers, [node.path(LIST)]).status).toBe(0);
  expect([node.read(`${LAYER}/usr/program`), node.exists(LIST)]).toEqual([PROGRAM, false]);
});

onLinux.each(["usr/program", "usr/other"])("a layer in which %s was written is not listed", (file) => {
  const node = nodeWithLayer();
  node.write(`${LAYER}/${file}`, "written");
  expect(node.run(findLayers, [node.root])).toMatchObject({ status: 0, stdout: "" });
});

onLinux("etcd's logs read the same afterwards", () => {
  const logs = {
    "etcd/member/wal/0.wal": "a".repeat(20_000),
    "etcd/member/wal/1.wal": "a".padEnd(50_000, "\0"),
  };
  const node = scratchFolder({ ...logs, [BLOB]: "" });
  expect(node.run(findLayers, [node.root]).status).toBe(0);
  for (const [name, content] of Object.entries(logs)) expect(node.read(name)).toBe(content);
});

onLinux("a restore needs no list, and fails on a blob that is gone", () => {
  const node = nodeWithLayer();
  expect(node.run(restoreLayers, [node.path(LIST)]).status).toBe(0);
  node.write(LIST, `${node.path(LAYER)} ${node.path("gone")}\n`);
  expect(node.run(restoreLayers, [node.path(LIST)]).status).not.toBe(0);
});
