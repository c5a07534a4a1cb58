# shellcheck shell=bash
# Sourced from the checkout's root, after scripts/build: decides where clusters run.

# Succeeds if this machine has an engine that answers, with its command-line client, and the engine has or
# can pull kindest/node and busybox. It then exports:
#   KINDRED_PROVIDER     that engine's provider
#   OWN_ENGINE           its client
#   OWN_NODE_IMAGE, OWN_BUSYBOX_IMAGE
# Otherwise it says why not, and the caller turns to scripts/lab. KINDRED_USE_LAB=1 asks for that outright.
# If the search itself fails, the calling script ends.
find_own_engine() {
  [[ ${KINDRED_USE_LAB:-} != 1 ]] || return 1
  local found status=0 no_engine=69
  found=$(node scripts/lib/own-engine.js) || status=$?
  ((status != no_engine)) || return 1
  if ((status != 0)); then
    echo "Could not look for this machine's engine." >&2
    exit 1
  fi
  { read -r KINDRED_PROVIDER && read -r OWN_ENGINE && read -r OWN_NODE_IMAGE && read -r OWN_BUSYBOX_IMAGE; } <<<"$found"
  export KINDRED_PROVIDER OWN_ENGINE OWN_NODE_IMAGE OWN_BUSYBOX_IMAGE
}

# After find_own_engine. If this machine has no kubectl, puts the node image's on PATH, which suits only Linux.
provide_kubectl() {
  ! command -v kubectl >/dev/null || return 0
  if [[ $OSTYPE != linux* ]]; then
    echo "The end-to-end tests need kubectl. Install it from https://kubernetes.io/docs/tasks/tools/ and try again." >&2
    exit 1
  fi
  mkdir -p temp/bin
  "$OWN_ENGINE" run --rm --network none --entrypoint cat "$OWN_NODE_IMAGE" /usr/bin/kubectl >temp/bin/kubectl
  chmod +x temp/bin/kubectl
  export PATH=$PWD/temp/bin:$PATH
}
