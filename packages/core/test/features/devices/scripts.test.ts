import { mkdirSync, readlinkSync, symlinkSync } from "node:fs";
import { expect } from "vitest";
import install from "../../../src/features/devices/scripts/install-specs.sh";
import readMachine from "../../../src/features/devices/scripts/read-machine.sh";
import { onLinux, scratchFolder } from "../../scratch-folder.ts";

const STAGED = "var/lib/kindred-cdi.new";

onLinux("the machine's links are followed within the machine", () => {
  const { root, path, run } = scratchFolder({
    "run/cdi/a.yaml": "first",
    "run/cdi/notes.txt": "no spec",
    "store/b": "second",
    "etc/cdi/.keep": "",
  });
  mkdirSync(path("var"));
  symlinkSync("/run", path("var/run"));
  symlinkSync("../../var/../store/b", path("etc/cdi/b.json"));
  symlinkSync("/loop", path("loop"));
  const read = (...args) =>
    run(readMachine, [root, ...args])
      .stdout.split("\0")
      .slice(0, -1);
  expect(read("specs", "/etc/cdi", "/absent", "/var/run/cdi")).toEqual(["second", "first"]);
  expect(read("types", "/var/run/cdi", "/etc/cdi/b.json", "/dev/null", "/loop")).toEqual([
    "device",
    "file",
    "missing",
    "missing",
  ]);
  expect(read("files", "/etc/cdi/b.json")).toEqual([btoa("second")]);
});

onLinux("specs and programs replace those from before, and spare the node's own", () => {
  const { run, write, read, exists, path } = scratchFolder({
    "usr/bin/own": "the node's",
    "etc/cdi/theirs.json": "the user's",
    [`${STAGED}/specs/kindred-0.json`]: "old",
    [`${STAGED}/specs/kindred-1.json`]: "old",
    [`${STAGED}/programs/usr/bin/own`]: "the machine's",
    [`${STAGED}/programs/opt/old hook`]: "old",
  });
  expect([run(install).status, read("opt/old hook"), read("usr/bin/own")]).toEqual([0, "old", "the node's"]);

  write(`${STAGED}/specs/kindred-0.json`, "new");
  write(`${STAGED}/programs/opt/hook`, "new");
  expect([run(install).status, read("etc/cdi/kindred-0.json"), read("opt/hook")]).toEqual([0, "new", "new"]);
  expect(exists("etc/cdi/kindred-1.json")).toBe(false);
  expect(() => readlinkSync(path("opt/old hook"))).toThrow("ENOENT");

  expect(run(install).status).toBe(0);
  const left = ["etc/cdi/kindred-0.json", "var/lib/kindred-cdi", "etc/cdi/theirs.json", "usr/bin/own"];
  expect(left.map(exists)).toEqual([false, false, true, true]);
});
