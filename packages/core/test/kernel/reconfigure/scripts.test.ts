import { execFileSync } from "node:child_process";
import { expect } from "vitest";
import backup from "../../../src/kernel/reconfigure/scripts/backup.sh";
import probe from "../../../src/kernel/reconfigure/scripts/probe.sh";
import programs from "../../../src/kernel/reconfigure/scripts/programs.sh";
import { onLinux, scratchFolder } from "../../scratch-folder.ts";

const BACKUP = "/var/backup";

onLinux("a restore gives the paths as they first were, and leaves all others", () => {
  const folder = scratchFolder({ "etc/one file": "first", "etc/patches/a": "a", "etc/theirs": "first" });
  const paths = ["/etc/one file", "/etc/patches", "/etc/added"];
  const take = () => folder.run(backup, [BACKUP, "take", ...paths]).status;
  expect(take()).toBe(0);
  for (const path of ["etc/one file", "etc/patches/b", "etc/added", "etc/theirs"])
    folder.write(path, "later");
  expect([take(), folder.run(backup, [BACKUP, "restore", ...paths]).status]).toEqual([0, 0]);
  expect(["etc/one file", "etc/patches/a", "etc/theirs"].map(folder.read)).toEqual(["first", "a", "later"]);
  expect(["etc/patches/b", "etc/added"].filter(folder.exists)).toEqual([]);
});

onLinux("a restore with no backup removes nothing", () => {
  const folder = scratchFolder({ "etc/file": "" });
  expect([folder.run(backup, [BACKUP, "restore", "/etc/file"]).status, folder.exists("etc/file")]).toEqual([
    1,
    true,
  ]);
});

onLinux("the files that a mount hid come back, and no others", () => {
  const folder = scratchFolder({
    "data/row": "first",
    database: "first",
    "var/lib/kindred-node/version": "",
  });
  execFileSync("tar", ["-cf", "var/lib/kindred-node/files.v1.tar", "./data/row", "./database"], {
    cwd: folder.root,
  });
  folder.run(backup, [BACKUP, "take", "/none"]);
  folder.run(backup, [BACKUP, "keep-saved"]);
  for (const path of ["data/row", "database"]) folder.write(path, "later");
  expect(folder.run(backup, [BACKUP, "uncover", "/never", "/data"]).status).toBe(0);
  expect(["data/row", "database"].map(folder.read)).toEqual(["first", "later"]);
});

onLinux("a held kubelet gets its config back, unless it has a new one", () => {
  const config = "var/lib/kubelet/config.yaml";
  const folder = scratchFolder({ [config]: "old", "bin/systemctl": "#!/bin/sh\n" });
  const run = (action) => expect(folder.run(programs, [action]).status).toBe(0);
  for (const action of ["hold", "hold"]) run(action);
  expect(folder.exists(config)).toBe(false);
  run("start");
  expect(folder.read(config)).toBe("old");
  run("hold");
  folder.write(config, "new");
  run("start");
  expect([folder.read(config), folder.exists(`${config}.held`)]).toEqual(["new", false]);
});

onLinux("programs are probed in turn, each until it answers or the time is up", () => {
  const folder = scratchFolder({
    // Each URL is a file, and "late" appears once it has been asked for.
    "bin/curl": "#!/bin/bash\n[[ -e ${!#} ]] && exit\n[[ ${!#} != late ]] || touch late\nexit 7\n",
    "bin/systemctl": "#!/bin/sh\necho 4\n",
    up: "",
  });
  expect(folder.run(probe, ["0", "a=up", "b=down", "c=up"]).stdout).toBe("a\n4\n");
  expect(folder.run(probe, ["60", "a=late", "b=up"]).stdout).toBe("a\nb\n4\n");
});
