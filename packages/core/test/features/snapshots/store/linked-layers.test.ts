import { execFileSync } from "node:child_process";
import { lstatSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import {
  changesBetween,
  linkListingCommand,
  linksIn,
  NAME_BLOBS,
  nullSeparated,
  parseListing,
  throughLinks,
} from "../../../../src/features/snapshots/store/changes.ts";
import { SHARED_LAYERS } from "../../../../src/kernel/images/linked-var.ts";
import { onLinux, scratchFolder } from "../../../scratch-folder.ts";

const CONTENT = "/var/lib/containerd/io.containerd.content.v1.content";
const LAYER = "/var/lib/containerd/io.containerd.snapshotter.v1.overlayfs/snapshots/1/fs";
const [OF_IMAGE, OF_CACHE] = [`${CONTENT}/blobs/sha256/aa`, `${CONTENT}/blobs/sha256/bb`];
const TARGETS = {
  [OF_IMAGE]: "../../kindred-image/aa",
  [OF_CACHE]: `${SHARED_LAYERS}/blobs/bb`,
  [LAYER]: `${SHARED_LAYERS}/layers/cc`,
};
const linkTo = (target) => `l 777 0 0 22 1 ${target}`;
const LISTING = new Map(Object.entries(TARGETS).map(([path, target]) => [path, linkTo(target)]));

test("only the links that stand for a blob or a layer are followed", () => {
  const others = ["/var/run", `${LAYER}/bin`, `${LAYER}/var/lib/containerd/a/blobs/sha256/aa`];
  const listing = new Map([...LISTING, ...others.map((path) => [path, linkTo("/run")])]);
  expect(Object.fromEntries(linksIn(listing))).toEqual({
    ...TARGETS,
    [OF_IMAGE]: `${CONTENT}/kindred-image/aa`,
  });
});

function linkedNode() {
  const node = scratchFolder({
    [`${CONTENT}/kindred-image/aa`]: "of the image",
    [`${SHARED_LAYERS}/blobs/bb`]: "of the cache",
    [`${SHARED_LAYERS}/layers/cc/usr/program`]: "unpacked",
  });
  for (const [path, target] of Object.entries(TARGETS)) {
    mkdirSync(dirname(node.path(path)), { recursive: true });
    symlinkSync(target.startsWith("/") ? node.path(target) : target, node.path(path));
  }
  return node;
}

onLinux("a link to the image's own blob is no change", () => {
  const node = linkedNode();
  const factsOf = (path) => {
    const [find, ...args] = linkListingCommand([node.path(path)]);
    return new Map([[OF_IMAGE, parseListing(execFileSync(find, args)).get(node.path(path))]]);
  };
  const image = factsOf(`${CONTENT}/kindred-image/aa`);
  expect(image.get(OF_IMAGE)).toMatch(/^f /);
  expect(changesBetween(image, factsOf(OF_IMAGE), [])).toEqual({ changed: [], removed: [] });
});

onLinux("an archive holds what the links lead to, under their names", () => {
  const [node, restored] = [linkedNode(), scratchFolder()];
  const paths = throughLinks(
    [OF_IMAGE, OF_CACHE, LAYER, `${LAYER}/usr`, `${LAYER}/usr/program`],
    linksIn(LISTING),
  );
  const archive = execFileSync(
    "tar",
    ["--create", "--file=-", NAME_BLOBS, "--no-recursion", "--null", "--files-from=-"],
    { cwd: node.root, input: nullSeparated(paths) },
  );
  execFileSync("tar", ["--extract", "--file=-"], { cwd: restored.root, input: archive });

  const files = [OF_IMAGE, OF_CACHE, `${LAYER}/usr/program`];
  expect(files.map(restored.read)).toEqual(["of the image", "of the cache", "unpacked"]);
  expect(Object.keys(TARGETS).filter((path) => lstatSync(restored.path(path)).isSymbolicLink())).toEqual([]);
  expect(restored.exists(SHARED_LAYERS)).toBe(false);
});
