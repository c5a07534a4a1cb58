#!/bin/bash
# The busybox image. It also has socat, because Debian's nc cannot serve UDP.
# Usage: image-busybox.sh OUT NAME DEBIAN
# input: lib/image.sh
set -euo pipefail
# shellcheck source-path=SCRIPTDIR/..
source "$LAB_SOURCE/lib/image.sh"
out=$1 name=$2 debian=$3/root

new_root root
add_busybox root "$debian"
add_programs root "$debian" /usr/bin/socat
mkdir root/var/www root/home
write_image "$out" "$name" '{Cmd: ["sh"]}' root
