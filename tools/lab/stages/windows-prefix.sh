#!/bin/bash
# The layer that holds a Wine prefix in /opt/windows, with Node.js for Windows in C:\nodejs.
# Usage: windows-prefix.sh OUT WINE DEBIAN NODE_VERSION
# input: windows/start-wine.sh
set -euo pipefail
out=$1 wine=$2 debian=$3 version=$4

micromamba create --yes --quiet --prefix "$PWD/env" --override-channels --channel conda-forge --no-deps \
  --platform win-64 "nodejs=$version"
mkdir -p shared "$out/root/opt"
cp "$LAB_SOURCE/windows/start-wine.sh" shared/
"$LAB_SOURCE/sandbox/enter.sh" "$PWD/sandbox" "$wine/root:$debian/root" "" "$PWD/shared" \
  env WINEPREFIX="$PWD/shared/windows" bash -ec 'source start-wine.sh --init; /usr/lib/wine/wineserver64 --kill'
install -D -t shared/windows/drive_c/nodejs env/node.exe
mv shared/windows "$out/root/opt/"
# The list lets the run remove the sandbox's cgroups after this stage's scratch directory is gone.
install -D sandbox/cgroups "$(mktemp -d -p "$LAB_RUN")/sandbox/cgroups"
