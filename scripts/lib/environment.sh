# shellcheck shell=bash
# Sourced from the checkout's root, after scripts/build: decides where clusters run.

# Succeeds if this machine has an engine that answers, with its command-line client, and the engine has or
# can pull kindest/node and busybox. It then exports:
#   KINDRED_PROVIDER     that engine's provider
#   OWN_ENGINE           its client
#   OWN_NODE_IMAGE, OWN_BUSYBOX_IMAGE
# Otherwise it says why not, and the caller turns to scripts/lab. KINDRED_USE_LAB=1 asks for that outright.
find_own_engine() {
  [[ ${KINDRED_USE_LAB:-} != 1 ]] || return 1
  local found
  found=$(node scripts/lib/own-engine.js) || return 1
  read -r KINDRED_PROVIDER OWN_ENGINE OWN_NODE_IMAGE OWN_BUSYBOX_IMAGE <<<"$found"
  export KINDRED_PROVIDER OWN_ENGINE OWN_NODE_IMAGE OWN_BUSYBOX_IMAGE
}
