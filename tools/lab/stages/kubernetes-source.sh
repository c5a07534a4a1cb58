#!/bin/bash
# The Kubernetes programs, compiled from their Go modules, in OUT/bin. It serves versions that conda-forge lacks.
# Usage: kubernetes-source.sh OUT VERSION
# input: lib/kubernetes-module.sh
set -euo pipefail
# shellcheck source-path=SCRIPTDIR/..
source "$LAB_SOURCE/lib/kubernetes-module.sh"
out=$1 version=$2
programs=(k8s.io/kubernetes/cmd/{kubeadm,kubelet,kubectl,kube-{apiserver,controller-manager,scheduler,proxy}})

require_kubernetes "$version"
go build -mod=mod -trimpath -gcflags=all=-dwarf=false -ldflags="$(linker_flags "$version")" -o "$out/bin/" "${programs[@]}"
