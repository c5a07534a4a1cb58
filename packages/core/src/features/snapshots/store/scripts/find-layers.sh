#!/bin/bash
# Prints each directory that a restore can fill again from a blob, and that blob. It keeps a copy of the list in
# containerd's folder, and makes etcd's logs cheap to save.
# Usage: find-layers.sh /var/lib
set -o pipefail
shopt -s nullglob
containerd=$1/containerd
gzip=$(command -v pigz || echo gzip)

# A blob's first file suggests directories. One is left out only if tar finds every member there unchanged, and
# it holds nothing else. So a layer with whiteouts, or in another compression, is simply saved.
# shellcheck disable=SC2329 # xargs calls it
fills() {
  local blob=$1 directory members first
  first=$("$gzip" -dcf <"$blob" | head -c 1M | tar --list --file=- | grep -v '/$' | head -n 1)
  [[ $first ]] || return 0
  for directory in "$containerd"/io.containerd.snapshotter.v1.*/snapshots/*/fs; do
    [[ -e $directory/$first || -L $directory/$first ]] || continue
    members=$("$gzip" -dcf <"$blob" |
      tar --compare --verbose --numeric-owner --file=- --directory="$directory" | grep -vc '/$') || continue
    if ((members == $(find -H "$directory" ! -type d -printf . | wc -c))); then echo "$directory $blob"; fi
  done
}
export -f fills
export containerd gzip

# shellcheck disable=SC2016 # the inner shell expands it
find -L "$containerd/io.containerd.content.v1.content/blobs" -type f -size +64k -print0 2>/dev/null |
  xargs -0 -r -n 1 -P "$(nproc)" bash -o pipefail -c 'fills "$0" 2>/dev/null' |
  sort -u -k 1,1 | tee "$containerd/kindred-layers"

# etcd reserves 64 MB for its log, and tar leaves zeros out only of a file that has a hole already.
for log in "$1"/etcd/member/wal/*.wal; do
  if (($(tail -c 8192 "$log" | tr -d '\0' | wc -c) == 0)); then
    fallocate --punch-hole --offset $(($(stat -c %s "$log") - 8192)) --length 8192 "$log" &&
      fallocate --dig-holes "$log"
  fi
done
exit 0
