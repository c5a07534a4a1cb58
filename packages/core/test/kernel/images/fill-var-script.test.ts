import { mkdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { expect } from "vitest";
import fillVar from "../../../src/kernel/images/scripts/fill-var.sh";
import ownLayers from "../../../src/kernel/images/scripts/own-layers.sh";
import { onLinux, scratchFolder } from "../../scratch-folder.ts";

const CONTENT = "lib/containerd/io.containerd.content.v1.content";
const BLOBS = `${CONTENT}/blobs/sha256`;
const SNAPSHOT = "lib/containerd/io.containerd.snapshotter.v1.overlayfs/snapshots/1/fs";
const DATABASE = "lib/containerd/meta.db";
const LARGE = "x".repeat(2 ** 20 + 1);

/** A copy stands in for each mount. The folder `image` is what the node's / would be without its volume. */
const MOUNTS = {
  "bin/mount": `#!/bin/bash
source=\${*: -2:1}
[[ $source != "$KINDRED_ROOT/" ]] || source=$KINDRED_ROOT/image
cp --archive "$source/." "\${*: -1}"`,
  "bin/umount": '#!/bin/sh\nfind "$1" -mindepth 1 -delete',
};

function link(folder, path, target) {
  mkdirSync(dirname(folder.path(path)), { recursive: true });
  symlinkSync(target, folder.path(path));
}

function newNode(files = {}) {
  const node = scratchFolder({
    ...MOUNTS,
    [`image/var/${BLOBS}/layer`]: LARGE,
    [`image/var/${BLOBS}/manifest`]: "{}",
    [`image/var/${DATABASE}`]: "of the image",
    "image/var/tmp/.keep": "",
    ...files,
  });
  link(node, "image/var/run", "/run");
  mkdirSync(node.path("var"), { recursive: true });
  const boot = (seed = "") =>
    node.run(fillVar.replace("\n", `\nKINDRED_CONTAINERD_SEED=${seed}\n`), ["echo", "booted"]);
  return { ...node, boot };
}

const BOOTED = { status: 0, stdout: "booted\n", stderr: "" };

onLinux("an empty /var gets the image's small files, and links to its large blobs", () => {
  const node = newNode();
  expect(node.boot()).toMatchObject(BOOTED);
  expect(readlinkSync(node.path(`var/${BLOBS}/layer`))).toBe("../../kindred-image/layer");
  expect(node.read(`var/${BLOBS}/layer`) === LARGE).toBe(true);
  expect(() => readlinkSync(node.path(`var/${BLOBS}/manifest`))).toThrow("EINVAL");
  expect(readlinkSync(node.path("var/run"))).toBe("/run");
});

onLinux("a later boot mounts the blobs again, and changes nothing that the node has done", () => {
  const node = newNode();
  node.boot();
  node.write(`var/${DATABASE}`, "of the node");
  rmSync(node.path(`var/${BLOBS}/manifest`));
  rmSync(node.path(`var/${CONTENT}/kindred-image/layer`));
  expect(node.boot()).toMatchObject(BOOTED);
  expect([node.read(`var/${DATABASE}`), node.exists(`var/${BLOBS}/manifest`)]).toEqual([
    "of the node",
    false,
  ]);
  expect(node.exists(`var/${BLOBS}/layer`)).toBe(true);
});

onLinux("a /var that the engine filled is left alone", () => {
  const node = newNode({ [`var/${DATABASE}`]: "of the node", "bin/mount": "#!/bin/sh\nexit 1" });
  expect(node.boot()).toMatchObject(BOOTED);
  expect([node.read(`var/${DATABASE}`), node.exists(`var/${BLOBS}`)]).toEqual(["of the node", false]);
});

onLinux("a boot that ends halfway starts nothing, and the next one fills /var", () => {
  const node = newNode({ "bin/ln": "#!/bin/sh\nexit 1" });
  expect(node.boot()).toMatchObject({ status: 123, stdout: "" });
  node.write(`var/${DATABASE}`, "of the im");
  rmSync(node.path("bin/ln"));
  rmSync(node.path("run"), { recursive: true });
  expect(node.boot()).toMatchObject(BOOTED);
  expect([node.read(`var/${DATABASE}`), node.exists(`var/${BLOBS}/layer`)]).toEqual(["of the image", true]);
});

onLinux("a mount that the engine has put in /var/run stays", () => {
  const node = newNode({ "var/run/some.sock": "mounted" });
  expect(node.boot()).toMatchObject(BOOTED);
  expect(node.read("var/run/some.sock")).toBe("mounted");
});

function withSeed() {
  const node = newNode({ "seed/meta.db": "of the seed", "shared/layer/file": "unpacked" });
  link(node, SNAPSHOT.replace("lib/containerd", "seed"), node.path("shared/layer"));
  return node;
}

onLinux("a seed is taken at the first boot only", () => {
  const node = withSeed();
  expect(node.boot(node.path("seed"))).toMatchObject(BOOTED);
  expect([node.read(`var/${DATABASE}`), node.read(`var/${SNAPSHOT}/file`)]).toEqual([
    "of the seed",
    "unpacked",
  ]);
  node.write(`var/${DATABASE}`, "of the node");
  expect(node.boot(node.path("seed"))).toMatchObject(BOOTED);
  expect(node.read(`var/${DATABASE}`)).toBe("of the node");
});

onLinux.each(["seed", "shared/layer"])("a seed is refused for good if %s is missing", (missing) => {
  const node = withSeed();
  rmSync(node.path(missing), { recursive: true });
  expect(node.boot(node.path("seed"))).toMatchObject(BOOTED);
  node.write(`${missing}/meta.db`, "made again");
  expect(node.boot(node.path("seed"))).toMatchObject(BOOTED);
  expect([node.read(`var/${DATABASE}`), node.read("var/lib/kindred-node/seed")]).toEqual([
    "of the image",
    "",
  ]);
});

function linkedVolume() {
  const helper = scratchFolder({ [`var/${BLOBS}/had`]: "blob", "shared/layer/file": "unpacked" });
  for (const name of ["had", "lacked"])
    link(helper, `volume/${BLOBS}/${name}`, `../../kindred-image/${name}`);
  link(helper, `volume/${SNAPSHOT}`, helper.path("shared/layer"));
  mkdirSync(helper.path(`volume/${CONTENT}/kindred-image`));
  return helper;
}

onLinux("links become copies, and a blob that the image lacks is named", () => {
  const helper = linkedVolume();
  const result = helper.run(ownLayers, [helper.path("volume/lib/containerd"), "all"]);
  expect(result).toMatchObject({ status: 0, stdout: "lacked\n" });
  for (const folder of ["var", "shared"]) rmSync(helper.path(folder), { recursive: true });
  expect([`${BLOBS}/had`, `${SNAPSHOT}/file`].map((path) => helper.read(`volume/${path}`))).toEqual([
    "blob",
    "unpacked",
  ]);
  expect(helper.exists(`volume/${CONTENT}/kindred-image`)).toBe(false);
});

onLinux("a node that keeps its shared layers keeps its links to them", () => {
  const helper = linkedVolume();
  expect(helper.run(ownLayers, [helper.path("volume/lib/containerd"), "image"]).status).toBe(0);
  expect(readlinkSync(helper.path(`volume/${SNAPSHOT}`))).toBe(helper.path("shared/layer"));
});
