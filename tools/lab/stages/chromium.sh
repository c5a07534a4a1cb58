#!/bin/bash
# The layer of the sandbox's root filesystem that holds Chromium, from a Debian root that has it.
# Usage: chromium.sh OUT DEBIAN
set -euo pipefail
out=$1 debian=$2/root

mkdir -p "$out/root/etc"
cp -al "$debian/usr" "$out/root/"
cp -al "$debian"/etc/{chromium,chromium.d,fonts} "$out/root/etc/"
