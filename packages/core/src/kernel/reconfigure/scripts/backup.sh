#!/bin/bash
# Keeps what a change replaces in a node, and puts it back. Paths are absolute, and need not exist.
#   backup.sh FOLDER take PATH...        keeps the paths, unless there is a backup already
#   backup.sh FOLDER keep-saved          also keeps the node's own copy of its files, for those that a new mount hides
#   backup.sh FOLDER restore PATH...     removes the paths, and puts back what was kept
#   backup.sh FOLDER uncover PATH...     puts back the files that were at or under the paths
set -euo pipefail
cd "${KINDRED_ROOT:-/}"
folder=.$1 action=$2
shift 2
paths=("${@/#/.}")

case $action in
  take)
    [[ ! -f $folder/replaced.tar ]] || exit 0
    (umask 077 && mkdir -p "$folder")
    for path in "${paths[@]}"; do [[ ! -e $path ]] || printf '%s\0' "$path"; done |
      tar --create --file="$folder/new" --numeric-owner --null --files-from=-
    mv "$folder/new" "$folder/replaced.tar"
    ;;
  keep-saved)
    [[ -f $folder/saved.tar ]] || ln var/lib/kindred-node/files.v1.tar "$folder/saved.tar"
    ;;
  restore)
    [[ -f $folder/replaced.tar ]]
    rm -rf --one-file-system "${paths[@]}"
    tar --extract --file="$folder/replaced.tar" --numeric-owner --same-permissions
    ;;
  uncover)
    for path in "${paths[@]}"; do
      tar --list --file="$folder/saved.tar" "$path" &>/dev/null || continue
      tar --extract --file="$folder/saved.tar" --numeric-owner --same-permissions "$path"
    done
    ;;
esac
