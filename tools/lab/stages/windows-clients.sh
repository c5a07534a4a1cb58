#!/bin/bash
# The layer that holds docker.exe, and pipes.exe, which serves an engine on a named pipe with docker's own library.
# Usage: windows-clients.sh OUT VERSION
# input: windows/pipes/main.go
set -euo pipefail
drive=$1/root/opt/windows/drive_c version=$2

export CGO_ENABLED=0 GOWORK=off GOOS=windows
module=github.com/docker/cli
cp -r "$(go mod download -json "$module@v$version+incompatible" | jq --raw-output .Dir)" source
cd source
# The module has no go.mod, and lists its dependencies under another name.
cp vendor.mod go.mod
cp vendor.sum go.sum
cp -r "$LAB_SOURCE/windows/pipes" cmd/
for program in pipes docker; do
  go build -mod=mod -trimpath -gcflags=all=-dwarf=false -ldflags="-s -w -X $module/cli/version.Version=$version" \
    -o "$drive/$program/" "./cmd/$program"
done
