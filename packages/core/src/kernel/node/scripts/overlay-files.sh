#!/bin/bash
# Shows each file of the tree `files`, which lies beside this script, at its path from the root.
# A file that exists is mounted over. For one that does not, its nearest directory is, by a directory of
# links to our files and to the user's. With `once`, it does nothing if it has run since the boot.
# Usage: overlay-files.sh once|afresh [STATE_DIRECTORY]
set -euo pipefail
shopt -s dotglob nullglob
files=$(dirname "$0")/files merged=$(dirname "$0")/merged state=${2:-/run/kindred-covers}

record_mount() {
  mount --rbind "$1" "$2"
  # Later mounts must not spread between this one and its source.
  mount --make-rprivate "$2"
  echo "$2" >>"$state/mounts"
}

link_missing() {
  local original link
  for original in "$1"/*; do
    link=$2/$(basename "$original")
    if [[ ! -e $link ]]; then
      ln -sfn "$original" "$link"
    elif [[ -d $original && -d $link && ! -L $link ]]; then
      link_missing "$original" "$link"
    fi
  done
}

overlay() {
  local path=$1 holder originals
  if [[ $files$path -ef $path ]]; then return; fi
  while [[ ! -e $path ]]; do path=$(dirname "$path"); done
  # Under a bidirectional mount, ours would appear on the host.
  holder=$(stat --format=%m "$path")
  mount --make-slave "$holder"
  mount --make-shared "$holder"
  if [[ $path == "$1" ]]; then
    record_mount "$files$path" "$path"
    return
  fi
  originals=$(mktemp --directory --tmpdir="$state")
  record_mount "$path" "$originals"
  mkdir -p "$merged$path"
  cp --recursive --symbolic-link --remove-destination "$files$path/." "$merged$path"
  link_missing "$originals" "$merged$path"
  record_mount "$merged$path" "$path"
}

mkdir -p "$state" "$merged"
exec 9>"$state/lock"
flock 9
if [[ $1 == once && -e "$state/done" ]]; then exit; fi

touch "$state/mounts"
tac "$state/mounts" | xargs --no-run-if-empty --delimiter='\n' umount --lazy
: >"$state/mounts"
find "$merged" -lname "$state/*" -delete
find "$files" -type f -printf '/%P\0' | sort --zero-terminated | while IFS= read -rd '' path; do overlay "$path"; done
touch "$state/done"
