#!/bin/bash
# Helm from conda-forge, in OUT/bin.
# Usage: helm.sh OUT VERSION
set -euo pipefail
out=$1 version=$2

micromamba create --yes --quiet --prefix "$PWD/env" --override-channels --channel conda-forge --no-deps \
  "kubernetes-helm=$version"
install -D -t "$out/bin" env/bin/helm
