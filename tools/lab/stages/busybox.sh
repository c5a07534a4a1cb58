#!/bin/bash
# BusyBox as its authors released it, as OUT/root/usr/bin/busybox. Debian patches its shell to drop variables with
# names such as data-1, which four Conformance tests look for.
# Usage: busybox.sh OUT
# input: lib/apt.sh
set -euo pipefail
# shellcheck source-path=SCRIPTDIR/..
source "$LAB_SOURCE/lib/apt.sh"
out=$1

download_from_trixie deb-src busybox
mkdir source
tar -xf busybox_*.orig.tar.bz2 -C source --strip-components=1
cd source

make defconfig
# tc needs headers that Linux 6.8 removed.
sed -i -e 's/^# CONFIG_STATIC is not set/CONFIG_STATIC=y/' -e 's/^CONFIG_TC=y/CONFIG_TC=n/' .config
make --jobs="$(nproc)"
install -D -t "$out/root/usr/bin" busybox
