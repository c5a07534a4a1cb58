#!/bin/bash
# The node's /var/lib/containerd, in OUT/containerd: the images of the given stages, imported but not unpacked.
# Usage: preload.sh OUT CONTAINERD IMAGE_STAGE...
set -euo pipefail

# containerd gets a private /run for its sockets, and ends with this script.
(($$ == 1)) || exec unshare --mount --net --pid --mount-proc --fork --kill-child bash "$0" "$@"
mount -t tmpfs tmpfs /run

out=$1
PATH=$2/bin:$PATH
shift 2

cat >config.toml <<TOML
version = 2
disabled_plugins = ["io.containerd.grpc.v1.cri", "io.containerd.internal.v1.opt", "io.containerd.nri.v1.nri"]
TOML
containerd --config config.toml --root "$out/containerd" &
timeout 60 sh -c 'until ctr version >/dev/null 2>&1; do sleep 0.1; done'
import=(ctr --namespace k8s.io images import --no-unpack)
# From 2.0, ctr honours --no-unpack only with --local, which 1.6 lacks.
[[ $(ctr images import --help) != *--local* ]] || import+=(--local)
find "$@" -name '*.tar' -print0 | xargs -0 -n 1 "${import[@]}"
kill $!
wait $!
