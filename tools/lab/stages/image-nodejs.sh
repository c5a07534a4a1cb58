#!/bin/bash
# A base image with nothing but the host's node. VERSION is only there to key the stage.
# Usage: image-nodejs.sh OUT NAME DEBIAN VERSION
# input: lib/image.sh
set -euo pipefail
# shellcheck source-path=SCRIPTDIR/..
source "$LAB_SOURCE/lib/image.sh"
out=$1 name=$2 debian=$3/root

new_root root
add_glibc root "$debian"
add_programs root "$debian" /usr/lib/x86_64-linux-gnu/lib{stdc++.so.6,atomic.so.1}
install "$(node --print process.execPath)" root/usr/local/bin/node
echo node:x:1000:1000::/home/node:/bin/false >>root/etc/passwd
echo node:x:1000: >>root/etc/group
install -d -o 1000 -g 1000 root/home/node
chroot root /usr/local/bin/node --version
write_image "$out" "$name" '{Cmd: ["node"]}' root
