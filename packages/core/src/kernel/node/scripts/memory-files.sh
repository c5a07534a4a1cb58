#!/bin/bash
# Carries a node's /tmp, its /dev/shm and an etcd that lies on any tmpfs over to its next boot.
# Usage: memory-files.sh save|stop-and-save [PATH_TO_LEAVE_OUT...]         memory-files.sh discard
set -euo pipefail

root=${KINDRED_ROOT:-} left_out=("${@:2}")
archive=$root/var/lib/kindred-memory.v1.tar
# While this exists the node has not booted since the save, so its own files are newer than the archive's.
saved=$root/run/kindred-memory-saved
drop_in=$root/usr/local/lib/systemd/system/kubelet.service.d/00-kindred-memory.conf

# A folder that the user mounted from the host has another root, and the host's /dev/shm another source.
is_own_tmpfs() {
  [[ $(findmnt --noheadings --raw --output FSTYPE,FSROOT,SOURCE --target "$1" | tail -n 1) == "tmpfs / "${2:-*} ]]
}

folders_in_memory() {
  local folder
  if is_own_tmpfs "$root/tmp"; then folders+=("$root/tmp"); fi
  if is_own_tmpfs "$root/dev/shm" shm; then folders+=("$root/dev/shm"); fi
  while read -r folder; do
    [[ -d $root$folder ]] || continue
    if is_own_tmpfs "$root$folder"; then folders+=("$(realpath "$root$folder")") holds_etcd=yes; fi
  done < <(sed -nE 's/^ *- --(data|wal)-dir=//p' "$root/etc/kubernetes/manifests/etcd.yaml" 2>/dev/null)
}

# Leaves out what is mounted in the folders, what systemd makes at each boot, and the room for etcd's next log.
list_files() {
  local folder
  for folder in "${folders[@]}"; do
    find "$folder" -xdev -ignore_readdir_race ! -type s -printf '%D %p\0' |
      sed -zn "s|^$(stat --format %d "$folder") $root/||p"
  done | sed -zE '\,^(tmp|dev/shm)$|^tmp/(\.[^/]*-unix$|systemd-private-)|/wal/[01]\.tmp$,d' | LC_ALL=C sort -zu
}

discard() {
  if [[ -e $saved ]]; then rm -f "$archive" "$saved"; fi
  exit 0
}

[[ $1 != discard ]] || discard
# The files may be missing because the archive has yet to be unpacked, or because the node is shutting down.
if [[ -e $archive && ! -e $saved || $(systemctl is-system-running) == stopping ]]; then exit 0; fi

folders=() holds_etcd=
folders_in_memory
if [[ $1 == stop-and-save && $holds_etcd ]]; then
  systemctl stop kubelet
  pkill -KILL -x etcd || true
fi
(($(list_files | wc -c) > 0)) || discard

trap 'rm -f "$archive.new"' EXIT
mkdir -p "${drop_in%/*}"
cat >"$drop_in" <<UNIT
[Service]
ExecStartPre=/bin/sh -ec 'if [ -e $archive ] && [ ! -e $saved ]; then tar -xpf $archive -C $root/ --numeric-owner; rm $archive; fi'
UNIT
umask 077
# tar exits with 1 if a file changed as it was read. An exclusion covers a folder's files only before --no-recursion.
list_files | tar --create --file="$archive.new" --directory="$root/" --posix --numeric-owner --sparse \
  --anchored --no-wildcards "${left_out[@]/#\//--exclude=}" \
  --ignore-failed-read --no-recursion --null --files-from=- || (($? == 1))
touch "$saved"
mv "$archive.new" "$archive"
sync "$archive"
echo saved
