#!/bin/bash
# Builds what is stale, and prints the sandbox's root layers and its store, one to a line.
# Usage: build.sh CHECKOUT
# shellcheck source-path=SCRIPTDIR
set -euo pipefail
shopt -s inherit_errexit
source "$LAB_SOURCE/lib/say.sh"
source "$LAB_SOURCE/lib/host.sh"
source "$LAB_SOURCE/lib/stages.sh"
source "$LAB_SOURCE/sandbox/root/etc/lab/environment"
source "$LAB_SOURCE/variants.sh"
source "$LAB_SOURCE/plan.sh"
umask 022
export CCM_CONTEXT=$1/apps/ccm

# Walking the plan takes a while even when all is cached, so its outcome is remembered.
variant=$LAB_KUBERNETES-$LAB_DOCKER-$LAB_EXTRAS-$LAB_UPGRADE-$LAB_HOST
outcome=$LAB_CACHE/builds/$(content_digest "$LAB_SOURCE" .)-$(node --version)-$variant
if ! mapfile -t built 2>/dev/null <"$outcome" || ! keep_stages "${built[@]}"; then
  prepare_host_for_build
  build_lab >"$LAB_RUN/outcome"
  mapfile -t built <"$LAB_RUN/outcome"
  mv "$LAB_RUN/outcome" "$outcome"
  prune_stages
fi
store=${built[0]} layers=("${built[@]:1}") engines=${built[-1]}

if [[ -f $CCM_CONTEXT/Containerfile && -d $CCM_CONTEXT/dist ]]; then
  digest=$(content_digest "$CCM_CONTEXT" Containerfile dist)
  store=$(stage store-ccm "$engines" "$store" "$digest") || say "going on without $LAB_CCM_IMAGE"
fi

(IFS=: && echo "${layers[*]/%//root}")
echo "${store:-${built[0]}}"
