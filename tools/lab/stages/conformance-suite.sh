#!/bin/bash
# The layer of the sandbox's root filesystem that holds Kubernetes' end-to-end tests and ginkgo, which runs them.
# The programs of the tests' images are in OUT/bin.
# Usage: conformance-suite.sh OUT VERSION
set -euo pipefail
out=$1 version=$2
IFS=. read -r major minor _ <<<"$version"

export CGO_ENABLED=0 GOWORK=off
manifest=$(go list -m -f '{{.GoMod}}' "k8s.io/kubernetes@v$version")
go mod init lab
# Kubernetes takes its libraries from its own tree. Each is also published, as v0.MINOR.PATCH.
for library in $(go mod edit -json "$manifest" | jq --raw-output '.Replace[].Old.Path'); do
  go mod edit -replace "$library=$library@v0.${version#*.}"
done
go mod edit -require "k8s.io/kubernetes@v$version"

stamps=()
for package in k8s.io/{component-base,client-go/pkg}/version; do
  stamps+=("-X $package."{"gitVersion=v$version","gitMajor=$major","gitMinor=$minor"})
done
# Tests mostly wait, so Kubernetes' own code is not optimised, which shortens the compile.
flags=(-mod=mod -trimpath -gcflags=all=-dwarf=false '-gcflags=k8s.io/...=-dwarf=false -N -l' "-ldflags=-s -w ${stamps[*]}")

go test -c -vet=off "${flags[@]}" -o "$out/root/usr/local/bin/e2e.test" k8s.io/kubernetes/test/e2e
go build "${flags[@]}" -o "$out/root/usr/local/bin/" github.com/onsi/ginkgo/v2/ginkgo
go build "${flags[@]}" -o "$out/bin/" k8s.io/kubernetes/test/images/{agnhost,nonewprivs} k8s.io/sample-apiserver
