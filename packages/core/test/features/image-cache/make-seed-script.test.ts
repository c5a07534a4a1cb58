import { readdirSync, readlinkSync, rmSync } from "node:fs";
import { expect } from "vitest";
import makeSeed from "../../../src/features/image-cache/scripts/make-seed.sh";
import { onLinux, scratchFolder } from "../../scratch-folder.ts";

const BLOBS = "io.containerd.content.v1.content/blobs/sha256";
const SNAPSHOTS = "io.containerd.snapshotter.v1.overlayfs/snapshots";

/** This containerd lays the folder `imported` over its root, and names each snapshot for its number. */
const CONTAINERD = `#!/bin/bash
start_containerd() { [[ ! -d imported ]] || cp -a imported/. "$1"; }
stop_containerds() { :; }
collect() { :; }
`;
const CTR = `#!/bin/bash
snapshots=cache/work/${SNAPSHOTS}
case "$1 $2" in
  "images list") printf 'REF TYPE DIGEST\\npause type sha256:p\\n' ;;
  "snapshots unpack") mkdir -p $snapshots/1/fs && echo unpacked >$snapshots/1/fs/pause ;;
  "snapshots list") for number in $(ls $snapshots); do echo "sha256:chain$number Committed"; done ;;
  "snapshots prepare") echo "mount -o upperdir=/snapshots/99/fs,lowerdir=/snapshots/\${6#sha256:chain}/fs:/snapshots/98/fs" ;;
esac`;

function helper() {
  const folder = scratchFolder({
    "bin/ctr": CTR,
    // Flushing the machine's disk would take long, and nothing here depends on it.
    "bin/sync": "#!/bin/sh",
    "cache/lock": "",
    [`var/lib/containerd/${BLOBS}/own`]: "of the node image",
    "var/lib/containerd/meta.db": "database",
  });
  const make = (names, input) =>
    folder.run(CONTAINERD + makeSeed, [folder.path("cache"), ...names], { input });
  return { ...folder, make, list: (path) => readdirSync(folder.path(`cache/${path}`)).sort() };
}

onLinux("a seed links to its layers, and lacks the blobs that each node has", () => {
  const { make, path, list, read } = helper();
  expect(make(["bare"], "\n\nbare\n")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^ready\nwhole bare \d+\n$/),
  });
  expect(readlinkSync(path(`cache/seeds/bare/${SNAPSHOTS}/1/fs`))).toBe(path("cache/layers/chain1"));
  expect([read("cache/layers/chain1/pause"), list(`seeds/bare/${BLOBS}`)]).toEqual(["unpacked\n", []]);
  expect(read(`var/lib/containerd/${BLOBS}/own`)).toBe("of the node image");
  expect(make(["bare"], "").stdout).toMatch(/^whole bare \d+\n$/);
});

onLinux("a further seed shares the base's layers, and takes the name that it is given last", () => {
  const { make, write, list } = helper();
  make(["bare"], "bare\n");
  write(`imported/${SNAPSHOTS}/2/fs/app`, "unpacked");
  write(`imported/${BLOBS}/layer`, "x".repeat(2 ** 20 + 1));
  write(`imported/${BLOBS}/manifest`, "{}");
  expect(make(["guess", "bare"], "final\n").stdout).toMatch(/^whole final /m);
  expect(["seeds", "layers", "blobs", `seeds/final/${SNAPSHOTS}`, `seeds/final/${BLOBS}`].map(list)).toEqual([
    ["bare", "final"],
    ["chain1", "chain2"],
    ["layer"],
    ["1", "2"],
    ["layer", "manifest"],
  ]);
});

onLinux("a making whose caller dies names nothing, and the next clears it away", () => {
  const { make, list } = helper();
  expect(make(["bare"], "\n").status).toBe(1);
  expect([list("seeds"), list("layers")]).toEqual([[], []]);
  expect(make(["bare"], "bare\n").status).toBe(0);
  expect(list("")).toEqual(["blobs", "layers", "lock", "seeds"]);
});

onLinux("a seed that has lost a layer is made again", () => {
  const { make, path, read } = helper();
  make(["bare"], "bare\n");
  rmSync(path("cache/layers/chain1"), { recursive: true });
  expect(make(["bare"], "bare\n").stdout).toMatch(/^ready\n/);
  expect(read(`cache/seeds/bare/${SNAPSHOTS}/1/fs/pause`)).toBe("unpacked\n");
});
