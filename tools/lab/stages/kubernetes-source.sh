#!/bin/bash
# The Kubernetes programs, compiled from their Go modules, in OUT/bin. It serves versions that conda-forge lacks.
# Usage: kubernetes-source.sh OUT VERSION
set -euo pipefail
out=$1 version=$2
IFS=. read -r major minor _ <<<"$version"
programs=(k8s.io/kubernetes/cmd/{kubeadm,kubelet,kubectl,kube-{apiserver,controller-manager,scheduler,proxy}})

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
go build -mod=mod -trimpath -gcflags=all=-dwarf=false -ldflags="-s -w ${stamps[*]}" -o "$out/bin/" "${programs[@]}"
