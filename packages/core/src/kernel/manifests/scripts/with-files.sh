#!/bin/bash
# Unpacks the archive on stdin into a temporary folder, and runs the arguments there.
set -e
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
tar --touch --extract --file=-
cat >/dev/null
"$@"
