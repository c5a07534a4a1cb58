#!/bin/bash
# Replaces the links in a stopped node's containerd by copies, in a container of a node image. It prints the name of
# each linked blob that this image lacks. With `image`, links to shared layers stay.
# Usage: own-layers.sh FOLDER image|all
set -euo pipefail
shopt -s nullglob
folder=$1 scope=$2
content=io.containerd.content.v1.content

# The rename comes last, so a kill leaves no half copy in the link's place.
replace() {
  rm -rf "$folder/kindred-copy"
  cp --archive --reflink=auto "$2" "$folder/kindred-copy"
  [[ ! -d $2 ]] || rm "$1"
  mv --no-target-directory "$folder/kindred-copy" "$1"
}

for link in "$folder/$content"/blobs/sha256/* "$folder"/io.containerd.snapshotter.v1.overlayfs/snapshots/*/fs; do
  [[ -L $link ]] || continue
  target=$(readlink "$link")
  own=${KINDRED_ROOT:-}/var/lib/containerd/$content/blobs/sha256/${link##*/}
  if [[ $target == /* ]]; then
    if [[ $scope == all && -e $target ]]; then replace "$link" "$target"; fi
  elif [[ -f $own ]]; then
    replace "$link" "$own"
  else
    echo "${link##*/}"
  fi
done
rm -df "$folder/$content/kindred-image"
