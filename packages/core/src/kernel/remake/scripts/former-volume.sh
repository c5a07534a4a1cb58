#!/bin/bash
# Reads a node's former /var, in a container of its image. It never changes that volume.
#   former-volume.sh VOLUME record VERSION_FILE    prints the cluster's record
#   former-volume.sh VOLUME copy DIRECTORY         makes the directory a copy of the volume
#   former-volume.sh VOLUME link SAME DIRECTORY    does so with hard links, given the volume's path on that mount
#   former-volume.sh VOLUME files [PATH...]        prints the saved files as an archive, but for those paths
set -euo pipefail
volume=$1 action=$2
shift 2
store=$volume/lib/kindred-node

case $action in
  record)
    if [[ ! -f $store/files.v1.tar ]]; then
      echo "it holds no copy of the node's files" >&2
      exit 44
    fi
    if [[ $(<"$store/version") != "$(<"$1")" ]]; then
      echo "it is of Kubernetes $(<"$store/version"), and the image now has $(<"$1")" >&2
      exit 45
    fi
    tar --extract --to-stdout --file="$store/files.v1.tar" ./kind/kindred.json
    ;;
  copy)
    # The engine has filled the new volume from the image.
    find "$1" -mindepth 1 -delete
    cp --archive --reflink=auto "$volume/." "$1"
    ;;
  link)
    [[ $1 -ef $volume && -d $2 && ! $2 -ef $volume ]]
    find "$2" -mindepth 1 -delete
    cp --archive --link --no-target-directory "$1" "$2"
    ;;
  files)
    stage=$(mktemp -d)
    trap 'rm -rf "$stage"' EXIT
    umask 022
    # A mount at /lib/x hides the files of /usr/lib/x.
    mapfile -d '' resolved < <(for path; do realpath --canonicalize-missing --zero -- "$path"; done)
    tar --extract --file="$store/files.v1.tar" --directory="$stage" --numeric-owner --preserve-permissions \
      --anchored --no-wildcards "${@/#/--exclude=.}" "${resolved[@]/#/--exclude=.}"
    cd "$stage"
    shopt -s dotglob
    tar --create --file=- --numeric-owner -- *
    ;;
esac
