#!/bin/bash
# Functions that find and end pods' sandboxes and containers. steps.sh calls them.
# A list of UIDs is one word, and never an argument of a program: thousands would not fit.

cri() { crictl --timeout 60s "$@"; }

# list_patiently ARGUMENT...: prints a listing as JSON. It waits for systemd to bring back a containerd that has died.
list_patiently() {
  local tries=0
  until cri "$@" --output json; do
    ((++tries < 100)) || exit 1
    sleep 0.1
  done
}

# remove_all VERB LISTER...: removes and prints what the lister finds, until it finds nothing.
# The kubelet works on the same things, so a removal may fail and is tried again. So is a listing, for long
# enough that systemd can bring back a containerd that has died.
remove_all() {
  local verb=$1 found tries=0
  until found=$("${@:2}") && [[ ! $found ]]; do
    if [[ $found ]] && echo "$found" && cut -d ' ' -f 1 <<<"$found" | xargs crictl --timeout 60s "$verb" --force >/dev/null; then
      continue
    fi
    ((++tries < 100)) || exit 1
    sleep 0.1
  done
}

# sandboxes true|false UIDS: those of the API's pods that are, or are not, among the UIDs.
sandboxes() {
  cri pods --output json | jq -r --argjson listed "$1" --rawfile uids <(echo "$2") '.items[]
    | select(.annotations["kubernetes.io/config.source"] == "api" and (.metadata.uid | inside($uids)) == $listed) | .id'
}

# containers UIDS: prints the ID, pod and grace period of each live container of these pods. Its earlier attempts
# are listed too, or the kubelet would find one of those and back off. Finished init containers are not.
containers() {
  cri ps --all --output json | jq -r --rawfile uids <(echo "$1") '.containers
    | map(.uid = (.labels["io.kubernetes.pod.uid"] // "none") | select(.uid | inside($uids)))
    | group_by([.uid, .metadata.name])[] | select(any(.state != "CONTAINER_EXITED"))[]
    | "\(.id) \(.uid) \(.annotations["io.kubernetes.pod.terminationGracePeriod"] // 30)"'
}

# If a sandbox is stopped while its container starts, containerd deletes the shim's directory and leaves it running.
end_idle_shims() {
  local pid
  for pid in $(find /proc/[0-9]*/cwd -lname '/run/containerd/*/k8s.io/.* (deleted)' 2>/dev/null | cut -d / -f 3); do
    pgrep --parent "$pid" >/dev/null || kill -KILL "$pid" 2>/dev/null || true
  done
}

has_directory() {
  local uid
  for uid; do [[ ! -e /var/lib/kubelet/pods/$uid ]] || return 0; done
  return 1
}

# until_forgotten UID...
until_forgotten() {
  local looks=0
  while has_directory "$@"; do
    ((looks++ % 20)) || remove_all rmp sandboxes true "$*"
    ((SECONDS < 60)) || { echo "The kubelet does not let go of a pod. Is it running?" >&2 && exit 1; }
    sleep 0.05
  done
}
