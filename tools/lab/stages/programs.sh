#!/bin/bash
# The layer of the sandbox's root filesystem that holds the programs which Debian does not supply.
# Usage: programs.sh OUT PROGRAM...
set -euo pipefail
out=$1
shift

install -D -t "$out/root/usr/local/bin" "$@"
