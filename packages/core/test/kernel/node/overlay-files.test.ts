import { readlinkSync } from "node:fs";
import { expect } from "vitest";
import overlayFiles from "../../../src/kernel/node/scripts/overlay-files.sh";
import { onLinux, scratchFolder } from "../../scratch-folder.ts";

function nodeWithOurFile(name) {
  const record = '#!/bin/sh\necho "${0##*/} $*" >>"$KINDRED_ROOT/calls"\n';
  const node = scratchFolder({ "user/theirs": "theirs", "bin/mount": record, "bin/umount": record });
  const ours = node.path(`ours/files${node.path(name)}`);
  node.write(`ours/files${node.path(name)}`, "ours");
  return {
    ...node,
    ours,
    overlay: (mode) =>
      node.run(overlayFiles, [mode, node.path("state")], { name: node.path("ours/mount.sh") }),
    calls: () => node.read("calls").match(/^(mount --rbind|umount).*/gm),
  };
}

onLinux("mounts our file over the user's, and leaves that unchanged", () => {
  const node = nodeWithOurFile("user/theirs");
  expect(node.overlay("afresh")).toMatchObject({ status: 0, stderr: "" });
  expect(node.calls()).toEqual([`mount --rbind ${node.ours} ${node.path("user/theirs")}`]);
  expect(node.read("user/theirs")).toBe("theirs");
});

onLinux("shows a new file through a directory of links, and adds nothing to the user's", () => {
  const node = nodeWithOurFile("user/new");
  expect(node.overlay("afresh")).toMatchObject({ status: 0, stderr: "" });
  const merged = node.path(`ours/merged${node.path("user")}`);
  expect(node.calls().at(-1)).toBe(`mount --rbind ${merged} ${node.path("user")}`);
  expect(readlinkSync(`${merged}/new`).replace("/./", "/")).toBe(node.ours);
  expect(node.exists("user/new")).toBe(false);
});

onLinux("`once` mounts only once in a boot, and `afresh` first undoes the earlier mounts", () => {
  const node = nodeWithOurFile("user/theirs");
  for (const mode of ["once", "once", "afresh"]) node.overlay(mode);
  const [mount] = node.calls();
  expect(node.calls()).toEqual([mount, `umount --lazy ${node.path("user/theirs")}`, mount]);
});
