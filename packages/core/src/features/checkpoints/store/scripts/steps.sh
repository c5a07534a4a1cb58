#!/bin/bash
# What a checkpoint and a rewind do in a node. It runs after volumes.sh and pods.sh, with a step's name and
# its arguments. Pods' UIDs come on the input.
set -euo pipefail
shopt -s nullglob dotglob

# Waits for the step of a call that was killed, and lets go a kubelet that such a step left held.
lock() {
  exec 9>"${STEP_LOCK:-/run/kindred-checkpoint.lock}"
  flock 9
  trap 'pkill -CONT -x kubelet || true' EXIT
  trap 'exit 1' HUP INT PIPE TERM
}

# locate PATH...: prints where each really is, and any foreign mount there.
locate() {
  local path real
  for path; do
    real=$(realpath -m -- "$path")
    printf '%s\0%s\0' "$real" "$(foreign_mount "$real")"
  done
}

# save DIRECTORY PROVISIONED PATH...
save() {
  local saved=$1 provisioned=$2 index=0 path copy
  lock
  mkdir -p "$saved/provisioned"
  for path in ${provisioned:+"$provisioned"/*}; do : >"$saved/provisioned/${path##*/}"; done
  for path in "${@:3}"; do
    copy=$saved/volume-$((index++))
    require_own "$path"
    if [[ -e $path ]]; then cp -aT --reflink=auto -- "$path" "$copy"; fi
    remember "$path" "$copy"
  done
}

# Ends the pods' containers as a deletion would, with SIGTERM and their grace period. The kubelet starts new ones.
restart_gently() {
  local found id grace
  found=$(containers "$(cat)")
  [[ $found ]] || return 0
  while read -r id _ grace; do
    { cri stop --timeout "$grace" "$id" && cri rm --force "$id"; } >/dev/null 2>&1 &
  done <<<"$found"
  wait
  if grep -F -f <(cut -d ' ' -f 1 <<<"$found") <(cri ps --quiet) >&2; then
    echo "These containers did not stop." >&2
    exit 1
  fi
  echo "$found"
}

# A kubelet that still knows a UID as ended would fail the pod. It forgets in a round of housekeeping, every two
# seconds, which also removes the directories of unknown pods. That can happen just before the pod's worker has
# ended, so empty directories are then left for the next round to remove: at most as many as a node has pods.
retire() {
  local uids
  mapfile -t uids
  lock
  until_forgotten "${uids[@]}"
  (cd /var/lib/kubelet/pods && mkdir -p "${uids[@]:0:250}")
  until_forgotten "${uids[@]}"
}

# sweep DIRECTORY PROVISIONED: ends all pods but those given, and removes volumes that were provisioned since.
sweep() {
  local wanted
  wanted=$(cat)
  lock
  remove_all rmp sandboxes false "$wanted"
  end_idle_shims
  [[ ! $2 ]] || remove_provisioned "$1" "$2"
}

# remove_provisioned DIRECTORY PROVISIONED
remove_provisioned() {
  local path
  for path in "$2"/*; do
    [[ ! -e $1/provisioned/${path##*/} ]] || continue
    if [[ -L $path ]]; then require_own "$2"; else require_own "$path"; fi
    rm -rf -- "$path"
  done
}

# restore DIRECTORY [INDEX PATH UIDS]...: puts changed volumes back, and restarts their pods and those given.
# The kubelet is held meanwhile, or it would restart a container on files that are half copied. Containers are
# killed, so that they save nothing, and removed, so that the kubelet starts them again with no back-off.
restore() {
  local saved=$1 restart index paths=() changed=()
  restart=$(cat)
  lock
  shift
  while (($# > 0)); do
    paths[$1]=$2
    if has_changed "$2" "$saved/volume-$1"; then changed[$1]=yes restart+=" $3"; fi
    shift 3
  done
  if [[ ${restart// /} ]]; then
    pkill -STOP -x kubelet || true
    remove_all rm containers "$restart"
  fi
  for index in "${!paths[@]}"; do
    if [[ ${changed[index]-} ]]; then put_back "${paths[index]}" "$saved/volume-$index"; fi
  done
}

# in_shared ROOT STEP...: runs a step on the volume that all nodes mount there.
in_shared() {
  export SHARED_VOLUME=$1
  "${@:2}"
}

# compare DIRECTORY PROVISIONED PATH...: removes volumes that were provisioned since, and prints the indexes of the
# paths that have changed.
compare() {
  local index=0 path
  lock
  remove_provisioned "$1" "$2"
  for path in "${@:3}"; do
    if has_changed "$path" "$1/volume-$index"; then echo "$index"; fi
    index=$((index + 1))
  done
}

# replace PATH COPY: puts a volume back, and leaves the kubelet to hold_pods.
replace() {
  lock
  trap - EXIT
  put_back "$1" "$2"
}

until_resumed() {
  local word
  while read -rt 20 word; do [[ $word != resume ]] || return 0; done
  return 1
}

# hold_folder PATH
hold_folder() {
  exec 8<"$1"
  flock --timeout 120 8 || { echo "Another program keeps $1 locked." >&2 && exit 1; }
  echo locked
  until_resumed
}

# Holds the kubelet, and removes the containers of the pods on the input's first line. It prints those on one line.
# Its lock is another, since steps run meanwhile.
hold_pods() {
  local uids removed
  read -r uids
  STEP_LOCK=${STEP_LOCK:-/run/kindred-checkpoint.lock}.pods lock
  pkill -STOP -x kubelet || true
  removed=$(remove_all rm containers "$uids")
  echo "${removed//$'\n'/;}"
  until_resumed
}

# Prints a line of JSON for the containers, and one for the images.
describe() {
  list_patiently ps --all | jq -c '[.containers | sort_by(.metadata.attempt)[]
    | { id, name: .metadata.name, uid: .labels["io.kubernetes.pod.uid"], image: .imageRef }]'
  list_patiently images | jq -c '[.images[] | { id, repoTags }]'
}

# Prints the digest and path of each file that the kubelet gives pods from ConfigMaps and Secrets.
mounted_files() {
  cd /var/lib/kubelet/pods
  local volumes=(*/volumes/kubernetes.io~{configmap,secret,projected}/*/..data/)
  # The kubelet may swap a volume's files meanwhile.
  ((${#volumes[@]} == 0)) || find "${volumes[@]}" -type f -exec sha256sum --zero {} + 2>/dev/null || true
}

# Gives kube-proxy up to three seconds to apply what it has queued. A node without its metrics is not waited for.
await_proxy() {
  local looks=0
  while ((looks++ < 60)) && curl --silent --max-time 1 --noproxy '*' http://127.0.0.1:10249/metrics | awk '
    /^kubeproxy_sync_proxy_rules_last_queued_timestamp_seconds/ { if ($2 > queued) queued = $2 }
    /^kubeproxy_sync_proxy_rules_last_timestamp_seconds/ { if ($2 > synced) synced = $2 }
    END { exit !(queued > synced) }'; do
    sleep 0.05
  done
}

"$@"
