#!/bin/bash
# A store in which every engine holds the images of the given stages.
# Usage: store.sh OUT DEBIAN IMAGE_STAGE...
# input: lib/store.sh
# input: sandbox/root/etc/containers/storage.conf
set -euo pipefail
# shellcheck source-path=SCRIPTDIR/..
source "$LAB_SOURCE/lib/store.sh"
out=$1 debian=$2/root
shift 2

mkdir archives
find "$@" -name '*.tar' -exec ln -t archives {} +
# shellcheck disable=SC2016 # expanded in the sandbox
write_store "$out" "$debian" "" "$PWD/archives" bash -ec '
  for archive in *.tar; do
    docker load --input "$archive"
    podman load --input "$archive"
    ctr images import "$archive"
  done'
