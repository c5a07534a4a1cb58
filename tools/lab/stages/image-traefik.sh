#!/bin/bash
# A stand-in for the official Traefik image, with conda-forge's build of the version in NAME's tag.
# Usage: image-traefik.sh OUT NAME DEBIAN
# input: lib/image.sh
set -euo pipefail
# shellcheck source-path=SCRIPTDIR/..
source "$LAB_SOURCE/lib/image.sh"
out=$1 name=$2 debian=$3/root

micromamba create --yes --quiet --prefix "$PWD/env" --override-channels --channel conda-forge --no-deps \
  "traefik=${name##*:v}"
new_root root
add_glibc root "$debian"
install env/bin/traefik root/usr/local/bin/
chroot root /usr/local/bin/traefik version
write_image "$out" "$name" '{Entrypoint: ["traefik"]}' root
