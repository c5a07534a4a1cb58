#!/bin/bash
# The layer of the sandbox's root filesystem that replaces docker by a newer one, with the containerd image store.
# Usage: docker.sh OUT DAEMON CLIENT
set -euo pipefail
root=$1/root daemon=$2 client=$3

install -D -t "$root/usr/sbin" "$daemon"/bin/{dockerd,docker-proxy}
install -D -t "$root/usr/bin" "$client/bin/docker"
mkdir -p "$root/etc/docker"
# In nerdctl's namespace, docker finds the lab's images already loaded.
jq -n '{features: {"containerd-snapshotter": true}, "containerd-namespace": "default"}' >"$root/etc/docker/daemon.json"
