#!/bin/sh
# Fills the directories that a snapshot left out from their blobs, and deletes the list of them.
# Usage: restore-layers.sh LIST
set -e

# An archive of format 1 has no list.
[ -f "$1" ] || exit 0
# shellcheck disable=SC2016 # the inner shell expands it
xargs -r -n 2 -P "$(nproc)" bash -o pipefail -c '
  $(command -v pigz || echo gzip) -dcf <"$1" |
    tar --extract --file=- --directory="$0" --preserve-permissions --numeric-owner \
      --xattrs --xattrs-include="*" --xattrs-exclude=security.selinux --warning=no-timestamp' <"$1"
rm "$1"
