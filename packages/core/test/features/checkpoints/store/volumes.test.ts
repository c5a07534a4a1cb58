// The node's own scripts, on a temporary folder, with a table of mounts that the test writes.
import { spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { Work } from "../../../../src/base/work.ts";
import {
  describeRunning,
  locate,
  restoreVolumes,
  saveVolumes,
  sweepNode,
} from "../../../../src/features/checkpoints/store/node-steps.ts";
import { STORE } from "../../../../src/features/checkpoints/store/store.ts";
import {
  nodeVolumesOf,
  requireVolumesInPlace,
  volumesToSave,
} from "../../../../src/features/checkpoints/store/volumes.ts";

describe.runIf(process.platform === "linux")("a volume (Linux only: the scripts need GNU tools)", () => {
  let root, node, warnings;
  const at = (path) => join(root, path);
  const read = (path) => readFileSync(at(path), "utf8");
  const write = (path, content, mode) => {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), content, { mode });
  };
  const mount = (...points) =>
    write(
      "mounts",
      ["/", "/var", "/tmp", ...points]
        .map((point, id) => `${id} 0 8:1 /${id} ${point.replaceAll(" ", "\\040")} rw\n`)
        .join(""),
    );

  beforeEach(() => {
    [root, warnings] = [realpathSync(mkdtempSync(join(tmpdir(), "kindred-volumes-"))), []];
    for (const program of ["crictl", "jq", "pkill", "pgrep"]) write(`bin/${program}`, "#!/bin/sh\n", 0o755);
    mount();
    const env = {
      PATH: `${at("bin")}:${process.env.PATH}`,
      MOUNT_TABLE: at("mounts"),
      STEP_LOCK: at("lock"),
    };
    node = {
      name: "node",
      async exec({ argv: [program, ...args], stdin: input }) {
        const moved = args.map((arg) => (arg.startsWith(STORE) ? at(arg) : arg));
        const { status, stdout, stderr } = spawnSync(program, moved, { input, env, encoding: "utf8" });
        return { exitCode: status, stdout, stderr };
      },
    };
    return () => rmSync(root, { recursive: true });
  });

  test("the listing of containers outlasts a restart of containerd", async () => {
    write("bin/crictl", `#!/bin/sh\nmkdir "$0.asked" && exit 1\necho '["listed"]'\n`);
    write("bin/jq", "#!/bin/sh\ncat\n");
    expect(await describeRunning(node, {})).toEqual({ containers: ["listed"], images: ["listed"] });
  });

  async function checkpoint(path) {
    const found = volumesToSave([{ path: at(path), pods: [] }], await locate(node, [at(path)], {}));
    const saved = { ...found, ownsProvisioned: false, links: { [at(path)]: found.volumes[0].path } };
    await saveVolumes(node, nodeVolumesOf("base", saved), {});
    return saved;
  }
  const restore = (volumes) => restoreVolumes(node, volumes, { restart: [] });
  async function rewind(saved) {
    const work = new Work({ emit: (event) => warnings.push(event) });
    const manifest = { name: "base", nodes: [{ ...saved, name: node.name }] };
    await restore((await requireVolumesInPlace(work, node, manifest)).volumes);
  }

  test("is put back, also behind a link", async () => {
    write("disk/my data/rows", "first");
    symlinkSync(at("disk"), at("link"));
    const saved = await checkpoint("link/my data");
    write("disk/my data/rows", "later");
    write("disk/my data/.new/file", "");
    await rewind(saved);
    expect([read("disk/my data/rows"), existsSync(at("disk/my data/.new"))]).toEqual(["first", false]);
  });

  test("is put back if only its contents show the change, as after a write through a memory mapping", async () => {
    write("bin/md5sum", "#!/bin/sh\ncat >/dev/null; echo same\n", 0o755);
    write("data/rows", "first");
    const saved = await checkpoint("data");
    write("data/rows", "later");
    await rewind(saved);
    expect(read("data/rows")).toBe("first");
  });

  test.for(["mnt", "mnt/my data", "mnt/my data/sub"])("is left alone once %s is a mount", async (point) => {
    write("mnt/my data/rows", "first");
    const saved = await checkpoint("mnt/my data");
    write("mnt/my data/sub/main.go", "mine");
    mount(at(point));
    await expect(rewind(saved)).rejects.toMatchObject({ code: "VOLUME_MOVED" });
    // The same mount, made after that check.
    await expect(restore(nodeVolumesOf("base", saved))).rejects.toThrow("were left alone");
    expect(read("mnt/my data/sub/main.go")).toBe("mine");
    mount(at("mnt/my data beside"));
    await rewind(saved);
    expect(existsSync(at("mnt/my data/sub"))).toBe(false);
  });

  test("is not the node's own if something else is mounted over /var", async () => {
    mount("/var");
    expect((await locate(node, ["/var/kindred-volume"], {}))("/var/kindred-volume").mount).toBe("/var");
  });

  test("is left alone once a link leads elsewhere", async () => {
    write("mnt/data/rows", "first");
    const saved = await checkpoint("mnt/data");
    write("project/data/main.go", "mine");
    renameSync(at("mnt"), at("former"));
    symlinkSync(at("project"), at("mnt"));
    await expect(rewind(saved)).rejects.toMatchObject({ code: "VOLUME_MOVED" });
    await expect(restore(nodeVolumesOf("base", saved))).rejects.toThrow("were left alone");
    // The first release saved no volume behind a link.
    await rewind({ ...saved, links: undefined });
    expect([read("project/data/main.go"), warnings.length]).toEqual(["mine", 1]);
  });

  test("is put back in a cluster with more pods than fit in an argument", async () => {
    const uids = Array.from({ length: 5000 }, () => crypto.randomUUID());
    write("data/rows", "first");
    const volumes = nodeVolumesOf("base", await checkpoint("data"));
    write("data/rows", "later");
    await sweepNode(node, volumes, { wanted: uids });
    await restoreVolumes(node, volumes, { restart: uids });
    expect(read("data/rows")).toBe("first");
  });

  test("that was provisioned since is removed, unless it holds a mount", async () => {
    const volumes = { checkpoint: "base", volumes: [], provisioned: at("provisioned") };
    write("provisioned/old/rows", "");
    await saveVolumes(node, volumes, {});
    write("provisioned/new/sub/main.go", "mine");
    mount(at("provisioned/new/sub"));
    await expect(sweepNode(node, volumes, { wanted: [] })).rejects.toThrow("were left alone");
    expect(read("provisioned/new/sub/main.go")).toBe("mine");
    mount();
    await sweepNode(node, volumes, { wanted: [] });
    expect(["old", "new"].map((name) => existsSync(at(`provisioned/${name}`)))).toEqual([true, false]);
  });
});
