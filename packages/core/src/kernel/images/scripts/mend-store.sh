#!/bin/bash
# Has a stopped node's containerd forget what its links no longer reach, and gives it the images that it then lacks of
# the node image, in a container of which this runs. It prints the name of each image that is lost for good.
# Usage: mend-store.sh FOLDER, after bare-containerd.sh
set -euo pipefail
shopt -s nullglob
folder=$1 root=${KINDRED_ROOT:-}
own=$root/var/lib/containerd
content=io.containerd.content.v1.content
overlayfs=io.containerd.snapshotter.v1.overlayfs
unpacked=containerd.io/gc.ref.snapshot.overlayfs

node() { ctr --address "$root/run/node/containerd.sock" "$@"; }
image() { ctr --address "$root/run/image/containerd.sock" "$@"; }

# forget SNAPSHOT: it goes with all that lies on it. The kubelet makes its containers again.
forget() {
  local key parent blob _
  while read -r key parent _; do
    [[ $parent != "$1" ]] || forget "$key"
  done <<<"$snapshots"
  node containers rm "$1" &>/dev/null || true
  node snapshots rm "$1" &>/dev/null && return
  # containerd refuses if it has ever collected a child. It collects the snapshot too, once no image refers to it.
  for blob in $(node content list | awk -v label="$unpacked=$1" 'index($0, label) { print $1 }'); do
    node content label "$blob" "$unpacked=" >/dev/null
  done
}

# Each database may be a hard link to that of the volume which this one was made from.
for database in "$folder"/io.containerd.{metadata,snapshotter}.v1.*/*.db; do
  cp --archive "$database" "$database.own" && mv "$database.own" "$database"
done
if [[ -d $folder/$content/kindred-image ]]; then
  mount --bind --read-only "$own/$content/blobs/sha256" "$folder/$content/kindred-image"
fi
start_containerd "$folder" "$root/run/node"
start_containerd "$own" "$root/run/image"

lost=()
snapshots=$(node snapshots list)
for link in "$folder/$overlayfs"/snapshots/*/fs; do
  [[ -L $link && ! -e $link ]] || continue
  # A shared layer's folder is named for its snapshot.
  forget "sha256:$(basename "$(readlink "$link")")"
done
for link in "$folder/$content"/blobs/sha256/*; do
  [[ -L $link && ! -e $link ]] || continue
  node content rm "sha256:${link##*/}" >/dev/null
  rm -f "$link"
  lost+=("$link")
done
collect node

# An image can run if it has all its blobs, or if it is unpacked.
checked=$(node images check 2>/dev/null || true)
usable=$(awk '$4 == "complete" || $NF == "true" { print $1 }' <<<"$checked")
mapfile -t unusable < <(awk '$4 == "incomplete" && $NF == "false" { print $1 }' <<<"$checked")
((${#lost[@]} > 0)) || unusable=()
((${#unusable[@]} == 0)) || node images rm --sync "${unusable[@]}" >/dev/null

listing=$(image images list)
mapfile -t lacking < <(awk 'NR > 1 && $1 !~ /^(sha256:|import-)/ { print $1 }' <<<"$listing" | grep -vxFf <(echo "$usable"))
if ((${#lacking[@]} > 0)); then
  export=(images export) import=(images import --no-unpack)
  # From 2.0, ctr honours --no-unpack only with --local, which 1.6 lacks.
  [[ $(ctr images import --help) != *--local* ]] || export+=(--local) import+=(--local)
  # The import may stop before the padding at the archive's end.
  image "${export[@]}" - "${lacking[@]}" | { node "${import[@]}" - && cat; } >/dev/null
fi
for name in "${lacking[@]}"; do
  [[ $(awk -v name="$name" '$1 == name' <<<"$listing") == *io.cri-containerd.pinned=pinned* ]] || continue
  node images label "$name" io.cri-containerd.pinned=pinned >/dev/null
done

for name in "${unusable[@]}"; do
  [[ $name == sha256:* || $name == *@* || " ${lacking[*]} " == *" $name "* ]] || echo "$name"
done
