import { readlinkSync } from "node:fs";
import { describe, expect } from "vitest";
import { HOST_NAME } from "../../../src/contract/names.ts";
import nameHost from "../../../src/features/host-name/scripts/name-host.sh";
import overlayFiles from "../../../src/kernel/node/scripts/overlay-files.sh";
import { onLinux, scratchFolder } from "../../scratch-folder.ts";

describe("name-host.sh", () => {
  const LOCALHOST = "127.0.0.1 localhost\n";
  const nodeWith = (files) =>
    scratchFolder({
      "etc/hosts": LOCALHOST,
      "run/.keep": "",
      "usr/local/lib/kindred/.keep": "",
      "bin/getent": "#!/bin/sh\necho '127.0.0.1 STREAM'\n",
      "bin/ip": "#!/bin/sh\necho 'default via 192.0.2.1 dev eth0'\n",
      ...files,
    });

  onLinux("prefers the engine's name for the host, then the address given, then the gateway", () => {
    const named = nodeWith({ "bin/getent": "#!/bin/sh\necho '192.0.2.3 STREAM'\n" });
    expect(named.run(nameHost, ["4", "192.0.2.2"]).stdout).toBe("192.0.2.3\n");
    expect(nodeWith().run(nameHost, ["4", "192.0.2.2"]).stdout).toBe("192.0.2.2\n");
    expect(nodeWith().run(nameHost, ["4"]).stdout).toBe("192.0.2.1\n");
  });

  onLinux("keeps one line for the host, and every other line", () => {
    const node = nodeWith();
    for (const address of ["192.0.2.2", "192.0.2.2", "192.0.2.4"]) node.run(nameHost, ["4", address]);
    expect(node.read("etc/hosts")).toBe(`${LOCALHOST}192.0.2.4 ${HOST_NAME}\n`);
  });

  onLinux("without arguments, it does nothing at first, and later repeats what it was told", () => {
    const node = nodeWith();
    expect([node.run(nameHost).status, node.read("etc/hosts")]).toEqual([0, LOCALHOST]);
    node.run(nameHost, ["4", "192.0.2.2"]);
    node.write("etc/hosts", LOCALHOST);
    node.write("run/kindred-host-address", "");
    node.run(nameHost);
    expect(node.read("etc/hosts")).toBe(`${LOCALHOST}192.0.2.2 ${HOST_NAME}\n`);
  });
});

describe("overlay-files.sh", () => {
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
});
