#!/bin/bash
# Functions that save and put back the files of volumes. steps.sh calls them.

# Prints a mount that lies at, above or below a path, other than the node's own /, /var and /tmp, and the volume
# that SHARED_VOLUME names.
# `find -xdev` and `rm --one-file-system` are no guard, since they walk into a bind from the same disk.
foreign_mount() {
  subject=$1 awk '{
    point = $5
    gsub(/\\040/, " ", point); gsub(/\\011/, "\t", point); gsub(/\\012/, "\n", point); gsub(/\\134/, "\\", point)
    isOurs = point ~ /^\/(var|tmp)?$/ || point == ENVIRON["SHARED_VOLUME"]
    if (isOurs && (!(point in own) || own[point] == $3 $4)) { own[point] = $3 $4; next }
    path = ENVIRON["subject"] "/"
    if (point == "/" || index(path, point "/") == 1 || index(point, path) == 1) { print point; exit }
  }' "${MOUNT_TABLE:-/proc/self/mountinfo}"
}

require_own() {
  [[ $(realpath -m -- "$1") != "$1" || $(foreign_mount "$1") ]] || return 0
  echo "A link or a mount has appeared at $1, so its files were left alone." >&2
  exit 1
}

# No program can set a ctime back, so this shows every change but a write through a memory mapping.
listing_sum() { { find "$1" -ignore_readdir_race -printf '%p %i %s %C@\0' 2>/dev/null || true; } | md5sum; }

# tar skips the holes of a sparse file, and a database may map terabytes of them.
contents_sum() { { tar --create --sparse --file=- -- "$1" 2>/dev/null || true; } | cksum; }

# remember PATH COPY
remember() { { listing_sum "$1" && contents_sum "$1"; } >"$2.seen"; }

# has_changed PATH COPY
has_changed() {
  local sums
  mapfile -t sums <"$2.seen"
  [[ $(listing_sum "$1") != "${sums[0]-}" || $(contents_sum "$1") != "${sums[1]-}" ]]
}

# put_back PATH COPY. A directory is emptied and not replaced, since pods have it mounted.
put_back() {
  require_own "$1"
  if [[ -d $1 && -d $2 ]]; then find "$1" -mindepth 1 -delete; else rm -rf -- "$1"; fi
  if [[ -e $2 ]]; then
    mkdir -p -- "${1%/*}/"
    cp -aT --reflink=auto -- "$2" "$1"
  fi
  remember "$1" "$2"
}
