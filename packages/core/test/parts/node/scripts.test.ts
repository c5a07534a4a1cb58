// The scripts that save, unpack and delete a node's files, on a temporary folder.
import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import memoryFiles from "../../../src/parts/node/scripts/memory-files.sh";
import unpack from "../../../src/parts/snapshot-store/scripts/unpack.sh";

const ARCHIVE = "var/lib/kindred-memory.v1.tar";
const DROP_IN = "usr/local/lib/systemd/system/kubelet.service.d/00-kindred-memory.conf";
const PROGRAMS = {
  findmnt:
    'case $6 in */tmp | */run/*) echo "tmpfs / tmpfs" ;; */host/*) echo "tmpfs /etcd tmpfs" ;; *) echo "ext4 / /dev/sda" ;; esac',
  systemctl: 'echo "${STATE:-running}"',
  pkill: "",
};

function nodeWith(files) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "kindred-node-")));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const write = (path, text, mode) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text, { mode });
  };
  const emptyMemory = () => {
    for (const folder of ["tmp", "run"]) {
      rmSync(join(root, folder), { recursive: true, force: true });
      mkdirSync(join(root, folder));
    }
  };
  emptyMemory();
  mkdirSync(join(root, "var/lib"), { recursive: true });
  for (const [name, text] of Object.entries(PROGRAMS)) write(`bin/${name}`, `#!/bin/sh\n${text}\n`, 0o755);
  for (const [path, text] of Object.entries(files)) write(path, text);
  const bash = (args, { input, ...env } = {}) =>
    execFileSync("bash", ["--norc", "-c", ...args], {
      input,
      env: { PATH: `${root}/bin:${process.env.PATH}`, ...env },
    });
  const read = (path) => (existsSync(join(root, path)) ? readFileSync(join(root, path), "utf8") : undefined);
  return {
    root,
    write,
    read,
    bash,
    emptyMemory,
    memory: (action, env) => bash([memoryFiles, "memory-files", action, root], env),
    startKubelet: () => bash([/^ExecStartPre=(.*)/m.exec(read(DROP_IN))[1]]),
  };
}

const etcdIn = (folder) => ({
  "etc/kubernetes/manifests/etcd.yaml": `    - --data-dir=/${folder}\n`,
  [`${folder}/db`]: "objects",
});

describe.runIf(process.platform === "linux")("a node's files in memory", () => {
  test.for(["tmp/etcd", "run/etcd"])("come back at the next boot, with etcd in /%s", (folder) => {
    const node = nodeWith({ ...etcdIn(folder), "tmp/a b\nc": "odd", "run/other": "stale" });
    node.memory("stop-and-save");
    node.emptyMemory();
    node.startKubelet();
    const paths = [`${folder}/db`, "tmp/a b\nc", "run/other", ARCHIVE];
    expect(paths.map(node.read)).toEqual(["objects", "odd", undefined, undefined]);
  });

  test.for(["var/lib/etcd", "host/etcd"])("are none with an empty /tmp and etcd in /%s", (folder) => {
    const node = nodeWith({ ...etcdIn(folder), "tmp/systemd-private-1/file": "" });
    node.memory("stop-and-save");
    expect([ARCHIVE, DROP_IN].map(node.read)).toEqual([undefined, undefined]);
  });

  test("are not put back over newer ones if the node goes on", () => {
    const node = nodeWith({ "tmp/file": "old" });
    node.memory("save");
    node.write("tmp/file", "new");
    node.startKubelet();
    expect(node.read("tmp/file")).toBe("new");
    node.memory("discard");
    expect(node.read(ARCHIVE)).toBeUndefined();
  });

  test("outlast a second stop during the shutdown, and one before they are unpacked", () => {
    const node = nodeWith({ "tmp/file": "kept" });
    node.memory("stop-and-save");
    rmSync(join(node.root, "tmp/file"));
    node.memory("stop-and-save", { STATE: "stopping" });
    node.emptyMemory();
    node.memory("stop-and-save");
    node.memory("discard");
    node.startKubelet();
    expect(node.read("tmp/file")).toBe("kept");
  });
});

test.runIf(process.platform === "linux")(
  "a restore removes the listed paths, and then unpacks its archive",
  () => {
    const archive = execFileSync("tar", [
      "-cf-",
      "-C",
      nodeWith({ "etc/swapped": "file" }).root,
      "./etc/swapped",
    ]);
    const node = nodeWith({ "etc/swapped/inner": "", "etc/gone away": "", "etc/kept": "" });
    const list = Buffer.from("./etc/swapped\0./etc/gone away\0");
    node.bash([unpack, "unpack", node.root, String(list.length), "tar"], {
      input: Buffer.concat([list, archive]),
    });
    expect([readdirSync(join(node.root, "etc")), node.read("etc/swapped")]).toEqual([
      ["kept", "swapped"],
      "file",
    ]);
  },
);
