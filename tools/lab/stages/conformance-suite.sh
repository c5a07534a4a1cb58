#!/bin/bash
# The layer of the sandbox's root filesystem that holds Kubernetes' end-to-end tests and ginkgo, which runs them.
# The programs of the tests' images are in OUT/bin.
# Usage: conformance-suite.sh OUT VERSION
# input: lib/kubernetes-module.sh
set -euo pipefail
# shellcheck source-path=SCRIPTDIR/..
source "$LAB_SOURCE/lib/kubernetes-module.sh"
out=$1 version=$2

require_kubernetes "$version"
# Tests mostly wait, so Kubernetes' own code is not optimised, which shortens the compile.
flags=(-mod=mod -trimpath -gcflags=all=-dwarf=false '-gcflags=k8s.io/...=-dwarf=false -N -l' "-ldflags=$(linker_flags "$version")")

go test -c -vet=off "${flags[@]}" -o "$out/root/usr/local/bin/e2e.test" k8s.io/kubernetes/test/e2e
go build "${flags[@]}" -o "$out/root/usr/local/bin/" github.com/onsi/ginkgo/v2/ginkgo
go build "${flags[@]}" -o "$out/bin/" k8s.io/kubernetes/test/images/{agnhost,nonewprivs} k8s.io/sample-apiserver
