#!/bin/bash
# The images of the local path provisioner and its helper.
# Usage: images-storage.sh OUT DEBIAN PROVISIONER
# input: lib/image.sh
set -euo pipefail
# shellcheck source-path=SCRIPTDIR/..
source "$LAB_SOURCE/lib/image.sh"
out=$1 debian=$2/root provisioner=$3

new_root provisioner
install "$provisioner/bin/local-path-provisioner" provisioner/usr/local/bin/
write_image "$out" docker.io/kindest/local-path-provisioner:lab '{Entrypoint: ["local-path-provisioner"]}' provisioner

new_root helper
add_busybox helper "$debian"
write_image "$out" docker.io/kindest/local-path-helper:lab '{Cmd: ["sh"]}' helper
