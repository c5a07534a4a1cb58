#!/bin/bash
# The layer of the sandbox's root filesystem that replaces docker by a newer one, with the containerd image store.
# The daemon is compiled from its Go module, since no stable Debian has it. The client is conda-forge's.
# Usage: docker.sh OUT VERSION
set -euo pipefail
root=$1/root version=$2

micromamba create --yes --quiet --prefix "$PWD/env" --override-channels --channel conda-forge --no-deps \
  "docker-cli=${version%%.*}"
install -D -t "$root/usr/bin" env/bin/docker

export CGO_ENABLED=0 GOWORK=off
module=github.com/docker/docker
cp -r "$(go mod download -json "$module@v$version+incompatible" | jq --raw-output .Dir)" source
cd source
# The module has no go.mod, and lists its dependencies under another name.
cp vendor.mod go.mod
cp vendor.sum go.sum
go build -mod=mod -trimpath -gcflags=all=-dwarf=false -ldflags="-s -w -X $module/dockerversion.Version=$version" \
  -o "$root/usr/sbin/" ./cmd/{dockerd,docker-proxy}

mkdir -p "$root/etc/docker"
# In nerdctl's namespace, docker finds the lab's images already loaded.
jq -n '{features: {"containerd-snapshotter": true}, "containerd-namespace": "default"}' >"$root/etc/docker/daemon.json"
