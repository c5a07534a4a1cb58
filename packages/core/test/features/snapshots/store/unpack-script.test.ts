import { execFileSync } from "node:child_process";
import { expect } from "vitest";
import unpack from "../../../../src/features/snapshots/store/scripts/unpack.sh";
import { onLinux, scratchFolder } from "../../../scratch-folder.ts";

function unpackOver(archive) {
  const node = scratchFolder({
    "bin/systemctl": "#!/bin/sh\n",
    kept: "old",
    changed: "old",
    "gone too/a": "old",
  });
  const list = Buffer.from("gone too\0");
  const input = Buffer.concat([list, archive]);
  return { node, status: node.run(unpack, [node.root, String(list.length), "tar"], { input }).status };
}

onLinux("the listed paths go, the archive's files come, and the rest stays", () => {
  const saved = scratchFolder({ changed: "new" });
  const { node, status } = unpackOver(execFileSync("tar", ["-cf-", "-C", saved.root, "changed"]));
  expect([status, node.exists("gone too"), node.read("changed"), node.read("kept")]).toEqual([
    0,
    false,
    "new",
    "old",
  ]);
});

onLinux("a damaged archive fails", () => {
  expect(unpackOver(Buffer.alloc(2048, "x")).status).not.toBe(0);
});
