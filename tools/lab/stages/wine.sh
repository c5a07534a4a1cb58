#!/bin/bash
# The layer of the sandbox's root filesystem that holds Debian's Wine, without the libraries for a screen or sound.
# Add none of them: with FreeType alone, explorer.exe starts itself without end.
# Usage: wine.sh OUT
# input: lib/apt.sh
set -euo pipefail
# shellcheck source-path=SCRIPTDIR/..
source "$LAB_SOURCE/lib/apt.sh"
root=$1/root

mkdir -p files "$root"
download_from_trixie deb wine64 libwine libz-mingw-w64 libunwind8
for package in *.deb; do dpkg-deb --extract "$package" files; done

# No program loads without this library. libwine's installer would copy it, and mark it as one of Wine's own.
zlib=files/usr/lib/x86_64-linux-gnu/wine/x86_64-windows/zlib1.dll
cp files/usr/x86_64-w64-mingw32/lib/zlib1.dll "$zlib"
printf 'Wine builtin DLL' | dd of="$zlib" bs=32 seek=2 count=1 conv=sync,notrunc
(cd files && cp -al --parents usr/lib usr/share/wine "$root")
