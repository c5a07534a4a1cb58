#!/bin/bash
# A stand-in for metrics-server's image, which also has no shell.
# Usage: image-metrics-server.sh OUT NAME METRICS_SERVER
# input: lib/image.sh
set -euo pipefail
# shellcheck source-path=SCRIPTDIR/..
source "$LAB_SOURCE/lib/image.sh"
out=$1 name=$2 metrics_server=$3

new_root root
install "$metrics_server/bin/metrics-server" root/
write_image "$out" "$name" '{User: "65534", Entrypoint: ["/metrics-server"]}' root
