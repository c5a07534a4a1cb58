#!/bin/bash
# A store that adds the cloud controller manager's image to another. DIGEST stands for the context's content.
# Usage: store-ccm.sh OUT DEBIAN STORE DIGEST        with the build context in $CCM_CONTEXT
# input: lib/store.sh
set -euo pipefail
# shellcheck source-path=SCRIPTDIR/..
source "$LAB_SOURCE/lib/store.sh"
out=$1 debian=$2/root base=$3

# shellcheck disable=SC2016 # expanded in the sandbox
write_store "$out" "$debian" "$base" "$CCM_CONTEXT" bash -ec '
  docker build --file Containerfile --build-arg "BASE_IMAGE=$LAB_NODEJS_IMAGE" --tag "$LAB_CCM_IMAGE" .
  docker save --output /tmp/ccm.tar "$LAB_CCM_IMAGE"
  podman load --input /tmp/ccm.tar &
  ctr images import /tmp/ccm.tar
  wait $!'
