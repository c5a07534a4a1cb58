#!/bin/bash
# Static programs from one Go module, in OUT/bin.
# Usage: go.sh OUT VERSION PACKAGE...
set -euo pipefail
out=$1 version=$2
shift 2

# Built as a dependency of an empty module, because `go install` refuses modules with replace lines.
export CGO_ENABLED=0 GOWORK=off
go mod init lab
go get "${@/%/@$version}"
go build -trimpath -gcflags=all=-dwarf=false -ldflags='-s -w' -o "$out/bin/" "$@"
