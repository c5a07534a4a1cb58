#!/bin/bash
# The layer of the sandbox's root filesystem that holds the Gateway API's standard-install.yaml.
# It is put together from the Go module, and is the same as the released file, byte for byte.
# Usage: gateway-api.sh OUT VERSION
set -euo pipefail
out=$1 version=$2

module=$(GOWORK=off go mod download -json "sigs.k8s.io/gateway-api@$version" | jq -r .Dir)
mkdir -p "$out/root/usr/local/share/lab"
cd "$module"
{
  cat hack/boilerplate/boilerplate.sh.txt
  printf '#\n# Gateway API Standard channel install\n#\n'
  for file in config/crd/standard/gateway*.yaml; do
    printf -- '---\n#\n# %s\n#\n' "$file"
    cat "$file"
  done
} >"$out/root/usr/local/share/lab/gateway-api.yaml"
