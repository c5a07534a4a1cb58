#!/bin/bash
# Makes a seed in an image cache, in a container of the node image, and prints "whole NAME KIBIBYTES_OF_CACHE".
# Once the seed's containerd answers, it prints "ready". It goes on when a line of its input gives the seed's final name.
# Usage: make-seed.sh CACHE NAME [BASE], after bare-containerd.sh
set -euo pipefail
shopt -s nullglob
cache=$1 name=$2 base=${3:-} root=${KINDRED_ROOT:-}
own=$root/var/lib/containerd work=$cache/work
blobs=io.containerd.content.v1.content/blobs/sha256
overlayfs=io.containerd.snapshotter.v1.overlayfs
declare -A folders

is_whole() { [[ -d $cache/seeds/$name && ! $(find "$cache/seeds/$name" -xtype l) ]]; }

finish() {
  rm -rf "$work"
  echo "whole $name $(du --summarize --block-size=1K "$cache" | cut -f 1)"
  # An engine may lose the last output of a command that leaves input unread.
  exec 9>&-
  cat >/dev/null
  exit 0
}

# It gives the work folder the image's own store, and then the base.
begin() {
  rm -rf "$work"
  mkdir -p "$work" "$cache"/{seeds,layers,blobs}
  tar --create --directory="$own" --exclude="./$blobs/*" . | tar --extract --directory="$work" --preserve-permissions
  cp --archive --symbolic-link "$own/$blobs/." "$work/$blobs"
  [[ $base ]] || return 0
  rm -rf "${work:?}/$overlayfs"
  cp --archive --remove-destination "$cache/seeds/$base/." "$work"
}

# Empty lines say that the caller lives. Without them, the lock must not be held for ever.
await_name() {
  echo ready
  name=
  until [[ $name ]]; do read -rt 60 name || exit 1; done
}

# ctr tells a snapshot's folder only in the mount of a child, where it is the first lower one. A view would not do: a
# collection may take it at any moment, and containerd then refuses for good to remove its parent.
find_folders() {
  local key children=()
  for key in $(ctr snapshots list | awk '$NF == "Committed" { print $1 }'); do
    [[ $(ctr snapshots prepare --target /none "child-$key" "$key") =~ lowerdir=[^,:]*(/snapshots/[0-9]+/fs) ]]
    folders[${key#sha256:}]=$work/$overlayfs${BASH_REMATCH[1]}
    children+=("child-$key")
  done
  ((${#children[@]} == 0)) || ctr snapshots remove "${children[@]}"
  collect ctr
}

# share PATH TARGET: leaves a link in its place. A target is named for its contents, so one that exists is the same.
share() {
  [[ ! -L $1 ]] || return 0
  if [[ -e $2 ]]; then rm -rf "$1"; else mv "$1" "$2"; fi
  ln --symbolic "$2" "$1"
}

exec 9>"$cache/lock"
flock 9
if is_whole; then finish; fi

begin
start_containerd "$work" "$root/run/containerd" 9>&-
if [[ ! $base ]]; then
  ctr images list | awk 'NR > 1 { print $3 }' | sort -u | xargs -r -n 1 -P "$(nproc)" ctr snapshots unpack >/dev/null
fi
await_name
find_folders
stop_containerds

# Nothing gets its name before it is on the disk, and the seed gets its name last. So all that has a name is whole.
sync --file-system "$cache"
for key in "${!folders[@]}"; do share "${folders[$key]}" "$cache/layers/$key"; done
for blob in "$work/$blobs"/*; do
  if [[ -e $own/$blobs/${blob##*/} ]]; then
    # Each node has its image's blobs already.
    rm "$blob"
  elif (($(stat --format=%s "$blob") > 1024 * 1024)); then
    share "$blob" "$cache/blobs/${blob##*/}"
  fi
done
sync --file-system "$cache"
# A node may be copying a seed that is whole.
if is_whole; then finish; fi
rm -rf "${cache:?}/seeds/$name"
mv "$work" "$cache/seeds/$name"
finish
