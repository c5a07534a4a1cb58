import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { expect } from "vitest";
import script from "../../../src/kernel/node/scripts/memory-files.sh";
import { onLinux, scratchFolder } from "../../scratch-folder.ts";

const ARCHIVE = "var/lib/kindred-memory.v1.tar";
const DROP_IN = "usr/local/lib/systemd/system/kubelet.service.d/00-kindred-memory.conf";

function nodeWhoseTmpIs(mount) {
  const node = scratchFolder({
    "tmp/data/rows": "mine",
    "run/.keep": "",
    "var/lib/.keep": "",
    "bin/findmnt": `#!/bin/sh\necho '${mount}'\n`,
    "bin/systemctl": "#!/bin/sh\necho running\n",
  });
  return {
    ...node,
    do: (...args) => node.run(script, args),
    reboot: () =>
      ["tmp/data", "run/kindred-memory-saved"].forEach((path) =>
        rmSync(node.path(path), { recursive: true }),
      ),
    startKubelet: () => execFileSync("sh", ["-c", /^ExecStartPre=(.*)/m.exec(node.read(DROP_IN))[1]]),
  };
}

onLinux("saved files are back when the kubelet starts after a boot", () => {
  const node = nodeWhoseTmpIs("tmpfs / tmpfs");
  expect(node.do("save")).toMatchObject({ status: 0, stdout: "saved\n" });
  node.reboot();
  node.startKubelet();
  expect([node.read("tmp/data/rows"), node.exists(ARCHIVE)]).toEqual(["mine", false]);
});

onLinux.each([
  ["/tmp/data/a [1]", ["rows", "a [1]x"]],
  ["/tmp/data/rows", ["a [1]/old", "a [1]x"]],
  ["/tmp", []],
])("nothing is unpacked where the next boot has a mount: %s", (mount, expected) => {
  const node = nodeWhoseTmpIs("tmpfs / tmpfs");
  const names = ["rows", "a [1]/old", "a [1]x"];
  for (const name of names) node.write(`tmp/data/${name}`, "mine");
  expect(node.do("save", mount)).toMatchObject({ status: 0, stderr: "" });
  node.reboot();
  node.startKubelet();
  expect(names.filter((name) => node.exists(`tmp/data/${name}`))).toEqual(expected);
});

onLinux("a node that goes on running keeps its newer files, and can discard the archive", () => {
  const node = nodeWhoseTmpIs("tmpfs / tmpfs");
  node.do("save");
  node.write("tmp/data/rows", "newer");
  node.startKubelet();
  node.do("discard");
  expect([node.read("tmp/data/rows"), node.exists(ARCHIVE)]).toEqual(["newer", false]);
});

onLinux.each(["save", "discard"])("%s spares an archive that has yet to be unpacked", (action) => {
  const node = nodeWhoseTmpIs("tmpfs / tmpfs");
  node.do("save");
  node.reboot();
  expect(node.do(action).status).toBe(0);
  node.startKubelet();
  expect(node.read("tmp/data/rows")).toBe("mine");
});

onLinux("a /tmp that the user mounted from the host is not saved", () => {
  const node = nodeWhoseTmpIs("tmpfs /folder tmpfs");
  expect(node.do("save")).toMatchObject({ status: 0, stdout: "" });
  expect(node.exists(ARCHIVE)).toBe(false);
});
