#!/bin/bash
# Lays a snapshot over a fresh node. The input is a list of paths to remove, each ended by NUL, and then the archive.
# Usage: unpack.sh ROOT BYTES_OF_LIST TAR_COMMAND...
set -eo pipefail

systemctl stop containerd kubelet
cd "$1"
head --bytes "$2" | xargs -0 -r rm -rf --one-file-system
"${@:3}" --directory=. --extract --file=- --preserve-permissions --warning=no-timestamp --read-full-records --blocking-factor=256
# tar may stop before the padding at the archive's end, and the engine must be able to send that.
cat >/dev/null
