#!/bin/bash
# A stand-in for kwok's image.
# Usage: image-kwok.sh OUT NAME DEBIAN KWOK
# input: lib/image.sh
set -euo pipefail
# shellcheck source-path=SCRIPTDIR/..
source "$LAB_SOURCE/lib/image.sh"
out=$1 name=$2 debian=$3/root kwok=$4

new_root root
add_busybox root "$debian"
install "$kwok/bin/kwok" root/usr/local/bin/
write_image "$out" "$name" '{Entrypoint: ["/usr/local/bin/kwok"]}' root
