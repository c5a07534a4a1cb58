#!/bin/bash
# Prints a file or a directory as a tar archive in base64. Exits with 44 if there is none.
# Usage: pack-files.sh PARENT NAME
set -o pipefail

[ -e "$1/$2" ] || exit 44
tar --directory="$1" --dereference --hard-dereference --create --file=- -- "$2" | base64
