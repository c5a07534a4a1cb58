// containerd keeps each layer of an image twice: packed, and unpacked into a directory. The second is nearly all
// that a node writes, so a snapshot leaves it out, and a restore unpacks it again.
import type { Cancel } from "../../base/cancel.ts";
import type { Node } from "../../contract/cluster.ts";
import type { Listing } from "./changes.ts";

/** It travels in the node's archive. Each line names a directory, and the blob that fills it. */
const LAYER_LIST = "/var/lib/containerd/kindred-layers";
const UNPACK = "$(command -v pigz || echo gzip) -dcf";

// A blob's first file suggests directories. One is left out only if tar finds every member there unchanged, and
// it holds nothing else. So a layer with whiteouts, or in another compression, is simply saved.
const FIND = `set -o pipefail
shopt -s nullglob
fills() {
  local blob=$1 directory members first
  first=$(${UNPACK} <"$blob" | head -c 1M | tar --list --file=- | grep -v '/$' | head -n 1)
  [[ $first ]] || return 0
  for directory in /var/lib/containerd/io.containerd.snapshotter.v1.*/snapshots/*/fs; do
    [[ -e $directory/$first || -L $directory/$first ]] || continue
    members=$(${UNPACK} <"$blob" | tar --compare --verbose --numeric-owner --file=- --directory="$directory" | grep -vc '/$') || continue
    if ((members == $(find "$directory" ! -type d -printf . | wc -c))); then echo "$directory $blob"; fi
  done
}
export -f fills
find /var/lib/containerd/io.containerd.content.v1.content/blobs -type f -size +64k -print0 2>/dev/null |
  xargs -0 -r -n 1 -P "$(nproc)" bash -o pipefail -c 'fills "$0" 2>/dev/null' | sort -u -k 1,1 | tee ${LAYER_LIST}`;

// etcd reserves 64 MB for its log, and tar leaves zeros out only of a file that has a hole already.
const DIG_HOLES = `for log in /var/lib/etcd/member/wal/*.wal; do
  if (($(tail -c 8192 "$log" | tr -d '\\0' | wc -c) == 0)); then
    fallocate --punch-hole --offset $(($(stat -c %s "$log") - 8192)) --length 8192 "$log" && fallocate --dig-holes "$log"
  fi
done
true`;

/** For a shell, after the archive is unpacked. An archive of format 1 has no list. */
export const RESTORE_LAYERS = `if [ -f ${LAYER_LIST} ]; then
  xargs -r -n 2 -P "$(nproc)" bash -o pipefail -c \\
    '${UNPACK} <"$1" | tar --extract --file=- --directory="$0" --preserve-permissions --numeric-owner --xattrs --xattrs-include="*" --xattrs-exclude=security.selinux --warning=no-timestamp' \\
    <${LAYER_LIST}
  rm ${LAYER_LIST}
fi`;

/** Runs `pack` with the directories that a restore can fill again. The node must be paused. */
export async function withLayerList<T>(
  node: Node,
  pack: (directories: ReadonlySet<string>) => Promise<T>,
  options: Cancel,
): Promise<T> {
  const list = await node.run({ argv: ["bash", "-c", `${FIND}\n${DIG_HOLES}`] }, options);
  const result = await pack(new Set(list.match(/^\S+/gm)));
  await node.run({ argv: ["rm", "-f", LAYER_LIST] }, options);
  return result;
}

/** Directories are kept, since a layer need not list its own. */
export function withoutLayers(
  paths: readonly string[],
  listing: Listing,
  directories: ReadonlySet<string>,
): string[] {
  const isInLayer = (path: string): boolean =>
    directories.has(/^.*?\/snapshots\/\d+\/fs(?=\/)/.exec(path)?.[0] ?? "");
  return paths.filter((path) => !isInLayer(path) || listing.get(path)?.[0] === "d");
}
