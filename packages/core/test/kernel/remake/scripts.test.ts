import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";

const SCRIPTS = join(import.meta.dirname, "../../../src/kernel/remake/scripts");

/** A folder that stands for a node's root. It has the image's files, and a container was created after those. */
async function nodeRoot() {
  const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "kindred-remake-")));
  onTestFinished(() => fs.rmSync(scratch, { recursive: true, force: true }));
  const root = join(scratch, "root");
  const write = (path, content = "") => {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    fs.writeFileSync(join(root, path), content);
    return fs.statSync(join(root, path)).ctimeMs;
  };
  write("kind/version", "v1.34.0\n");
  const since = write("usr/bin/kubelet") + 1;
  await vi.waitUntil(
    () => write("usr/local/lib/kindred/container-created", `@${since / 1000}`) > since,
    30_000,
  );
  write("kind/kindred.json", "{}");

  const save = (...mounts) => {
    const lines = ["/", ...mounts.map((path) => join(root, path))].map(
      (target) => `1 0 0:1 / ${target.replaceAll(" ", "\\040")} rw - ext4 /dev/sda rw\n`,
    );
    fs.writeFileSync(join(scratch, "mountinfo"), lines.join(""));
    execFileSync("bash", [join(SCRIPTS, "save-files.sh"), root, join(scratch, "mountinfo")]);
  };
  const read = (...args) =>
    spawnSync("bash", [join(SCRIPTS, "former-volume.sh"), join(root, "var"), ...args]);
  const saved = (...without) =>
    String(execFileSync("tar", ["--list", "--file=-"], { input: read("files", ...without).stdout }))
      .split("\n")
      .filter((name) => name !== "" && !name.endsWith("/"))
      .sort();
  return { scratch, root, write, save, read, saved };
}

describe.runIf(process.platform === "linux")("a node's saved files", () => {
  test("are what it wrote, without the image's, /var and mounts", async () => {
    const { root, write, save, saved } = await nodeRoot();
    for (const path of ["etc/new one", "var/data", "mnt/a 1[x]*/theirs", "mnt/own", "etc/machine-id"])
      write(path);
    fs.utimesSync(join(root, "etc/new one"), 0, 0);
    save("mnt/a 1[x]*");
    expect(saved()).toEqual(["etc/new one", "kind/kindred.json", "mnt/own"]);
    expect(fs.statSync(join(root, "var/lib/kindred-node")).mode & 0o777).toBe(0o700);
  });

  test("follow changes and removals, and are not written again without any", async () => {
    const { root, write, save, saved } = await nodeRoot();
    const inode = () => fs.statSync(join(root, "var/lib/kindred-node/files.v1.tar")).ino;
    write("etc/first");
    save();
    const before = inode();
    save();
    expect(inode()).toBe(before);
    fs.renameSync(join(root, "etc/first"), join(root, "etc/second"));
    save();
    expect(saved()).toEqual(["etc/second", "kind/kindred.json"]);
  });

  test("leave out an image's file that only got another hard link", async () => {
    const { scratch, root, save, saved } = await nodeRoot();
    fs.linkSync(join(root, "usr/bin/kubelet"), join(scratch, "link"));
    save();
    expect(saved()).toEqual(["kind/kindred.json"]);
  });

  test("are not given to a new container where it has a mount", async () => {
    const { write, save, saved } = await nodeRoot();
    for (const path of ["opt/data/file", "opt/database"]) write(path);
    save();
    expect(saved("/opt/data", "/tmp")).toEqual(["kind/kindred.json", "opt/database"]);
    // That is a link to the root, as /lib is one to /usr/lib.
    expect(saved("/proc/self/root/opt/data")).toEqual(["kind/kindred.json", "opt/database"]);
  });

  test("give the record, but only to an image of the same Kubernetes", async () => {
    const { root, write, save, read } = await nodeRoot();
    const record = () => read("record", join(root, "kind/version"));
    expect(record().status).toBe(44);
    save();
    expect(String(record().stdout)).toBe("{}");
    write("kind/version", "v1.35.0\n");
    expect([record().status, String(record().stderr)]).toEqual([45, expect.stringContaining("v1.34.0")]);
  });

  test("a volume's copy has its links and modes, and nothing of the image", async () => {
    const { scratch, root, write, read } = await nodeRoot();
    write("var/.file", "data");
    fs.chmodSync(join(root, "var/.file"), 0o640);
    fs.linkSync(join(root, "var/.file"), join(root, "var/link"));
    const copy = join(scratch, "copy");
    fs.mkdirSync(join(copy, "seeded"), { recursive: true });
    expect(read("copy", copy).status).toBe(0);
    expect(fs.readdirSync(copy).sort()).toEqual([".file", "link"]);
    expect(fs.statSync(join(copy, "link"))).toMatchObject({ nlink: 2, mode: 0o100640, size: 4 });
    expect(fs.readFileSync(join(root, "var/.file"), "utf8")).toBe("data");
  });

  test("a linked volume shares the files, but only of the volume that was meant", async () => {
    const { scratch, root, write, read } = await nodeRoot();
    write("var/lib/.file", "data");
    const [same, other, target] = [join(root, "var"), join(root, "usr"), join(scratch, "target")];
    fs.mkdirSync(join(target, "seeded"), { recursive: true });
    for (const wrong of [
      [other, target],
      [same, same],
    ])
      expect(read("link", ...wrong).status).toBe(1);
    expect(fs.readdirSync(target)).toEqual(["seeded"]);
    expect(read("link", same, target).status).toBe(0);
    expect(fs.readdirSync(target)).toEqual(["lib"]);
    expect(fs.statSync(join(target, "lib/.file")).ino).toBe(fs.statSync(join(same, "lib/.file")).ino);
  });
});
