#!/bin/bash
# A store that adds the images of the given stages to another.
# Usage: store-more.sh OUT DEBIAN STORE IMAGE_STAGE...
# input: lib/store.sh
set -euo pipefail
# shellcheck source-path=SCRIPTDIR/..
source "$LAB_SOURCE/lib/store.sh"
out=$1 debian=$2/root base=$3
shift 3

mkdir archives
find "$@" -name '*.tar' -exec ln -t archives {} +
# shellcheck disable=SC2016 # expanded in the sandbox
write_store "$out" "$debian" "$base" "$PWD/archives" bash -ec '
  for archive in *.tar; do
    docker load --input "$archive"
    podman load --input "$archive"
    ctr images import "$archive"
  done'
