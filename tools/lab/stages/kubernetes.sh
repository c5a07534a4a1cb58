#!/bin/bash
# The Kubernetes programs from conda-forge, in OUT/bin.
# Usage: kubernetes.sh OUT VERSION
set -euo pipefail
out=$1 version=$2

micromamba create --yes --quiet --prefix "$PWD/env" --override-channels --channel conda-forge --no-deps \
  "kubernetes-server=$version" "kubernetes-node=$version" "kubernetes-client=$version"
install -D -t "$out/bin" env/bin/{kubeadm,kubelet,kubectl,kube-{apiserver,controller-manager,scheduler,proxy}}
