#!/bin/bash
# CoreDNS with the plugins that main.go names, in OUT/bin.
# Usage: coredns.sh OUT VERSION
# input: coredns
set -euo pipefail
out=$1 version=$2

export CGO_ENABLED=0 GOWORK=off
cp "$LAB_SOURCE/coredns/main.go" .
go mod init lab
go get "github.com/coredns/coredns@$version"
go build -mod=mod -trimpath -gcflags=all=-dwarf=false -ldflags='-s -w' -o "$out/bin/coredns" .
