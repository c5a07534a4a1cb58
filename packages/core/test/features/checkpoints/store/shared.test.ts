// The node's own scripts, on a temporary folder that a table of mounts shows as a shared volume.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { Work } from "../../../../src/base/work.ts";
import {
  divideVolumes,
  putBackShared,
  saveShared,
  sweepShared,
  whileSharedLocked,
} from "../../../../src/features/checkpoints/store/shared.ts";
import { STORE } from "../../../../src/features/checkpoints/store/store.ts";
import { onLinux, scratchFolder } from "../../../scratch-folder.ts";

test("volumes in a shared root are told from the nodes' own, and grouped by its folders", () => {
  const paths = ["/files/a/one", "/files/a/two", "/files/b", "/files-not", "/var/own"];
  const volumes = paths.map((path) => ({ path, pods: [path] }));
  expect(divideVolumes(volumes, ["/files"])).toEqual({
    own: volumes.slice(3),
    shared: [{ root: "/files", volumes: [{ path: "/files/a", pods: paths.slice(0, 2) }, volumes[2]] }],
  });
  expect(divideVolumes([volumes[2], { path: "/files", pods: ["all"] }], ["/files"]).shared).toEqual([
    { root: "/files", volumes: [{ path: "/files", pods: ["/files/b", "all"] }] },
  ]);
});

async function checkpointed() {
  const folder = scratchFolder({
    "files/a/rows": "first",
    "files/b/rows": "same",
    "bin/crictl": "#!/bin/sh\n",
    // The first listing finds a container.
    "bin/jq": '#!/bin/sh\nif mkdir "$0.asked" 2>/dev/null; then echo "id1 uid-a 30"; fi\n',
    "bin/pkill": '#!/bin/sh\necho "$1 $(cat "$KINDRED_ROOT/files/a/rows")" >>"$KINDRED_ROOT/signals"\n',
  });
  const { path } = folder;
  const root = path("files");
  const mount = (...points) =>
    folder.write(
      "mounts",
      ["/", root, ...points].map((point, id) => `${id} 0 8:1 /${id} ${point} rw\n`).join(""),
    );
  mount();
  const env = {
    PATH: `${path("bin")}:${process.env.PATH}`,
    KINDRED_ROOT: folder.root,
    MOUNT_TABLE: path("mounts"),
    STEP_LOCK: path("lock"),
  };
  const node = {
    name: "node",
    async exec({ argv: [program, ...args], stdin, stdout }) {
      const moved = args.map((arg) => (arg.startsWith(STORE) ? path(arg) : arg));
      const child = spawn(program, moved, { env });
      Readable.from(stdin).pipe(child.stdin.on("error", () => undefined));
      if (stdout) child.stdout.pipe(stdout);
      const [[exitCode], output, stderr] = await Promise.all([
        once(child, "close"),
        stdout ? "" : text(child.stdout),
        text(child.stderr),
      ]);
      return { exitCode, stdout: output, stderr };
    },
  };
  const volumes = ["a", "b"].map((name) => ({ path: `${root}/${name}`, pods: [`uid-${name}`] }));
  const saved = { name: "base", shared: [{ root, volumes }] };
  await saveShared(node, saved, {});
  const rewind = async () => {
    const changed = await sweepShared(node, saved, {});
    const work = new Work({ emit: () => undefined });
    return putBackShared(work, {
      keeper: node,
      changed,
      users: [node],
      beforeRestart: async () => undefined,
    });
  };
  return { folder, node, saved, mount, rewind };
}

onLinux(
  "a changed volume is put back while the kubelet is held, a new one goes, and others stay",
  async () => {
    const { folder, rewind } = await checkpointed();
    const untouched = () => statSync(folder.path("files/b/rows"), { bigint: true }).ctimeNs;
    const before = untouched();
    folder.write("files/a/rows", "later");
    folder.write("files/new/rows", "");
    expect(await rewind()).toEqual([{ id: "id1", uid: "uid-a" }]);
    expect(folder.read("signals")).toMatch(/-STOP later\n-CONT first\n$/);
    expect([folder.exists("files/new"), untouched()]).toEqual([false, before]);
  },
);

onLinux("files that are mounted into a shared volume are left alone", async () => {
  const { folder, mount, rewind } = await checkpointed();
  folder.write("files/a/theirs/file", "theirs");
  mount(folder.path("files/a/theirs"));
  await expect(rewind()).rejects.toThrow("left alone");
  expect(folder.read("files/a/theirs/file")).toBe("theirs");
  expect(folder.read("signals")).toMatch(/-CONT first\n$/);
});

onLinux("a provisioner cannot take the lock during a rewind, and can after it", async () => {
  const { folder, node, saved } = await checkpointed();
  const canLock = () => spawnSync("flock", ["--nonblock", folder.path("files"), "true"]).status === 0;
  expect(await whileSharedLocked(node, saved, async () => canLock())).toBe(false);
  expect(canLock()).toBe(true);
});
