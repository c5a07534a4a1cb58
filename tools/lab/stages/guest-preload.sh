#!/bin/bash
# The library that is preloaded into a guest's kernel, as OUT/root/usr/local/lib/preload.so.
# Usage: guest-preload.sh OUT
# input: guest/preload
set -euo pipefail
directory=$1/root/usr/local/lib

mkdir -p "$directory"
gcc -O2 -Wall -shared -fPIC -o "$directory/preload.so" "$LAB_SOURCE"/guest/preload/*.c
