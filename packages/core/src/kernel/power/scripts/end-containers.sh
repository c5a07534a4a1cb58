#!/bin/bash
# Ends pods' containers as the kubelet would: the preStop hook, the stop signal, and a kill after the grace period.
# A container that has no use for that time is left running, and its process ID is printed.
# Usage: end-containers.sh ID:SECONDS...

readonly SIGTERM_BIT=$((1 << 14))
# shellcheck disable=SC2016
readonly HOOK_COMMAND='.status as $status | .info.pid as $pid
  | def annotation($name): $status.annotations["io.kubernetes.container." + $name] // "null" | fromjson;
  annotation("preStopHandler")
  | if .exec then ["crictl", "exec", "--sync", $status.id] + .exec.command
    elif .sleep then ["sleep", .sleep.seconds]
    elif .httpGet then .httpGet
      | .port as $port
      | (first(annotation("ports")[]? | select(.name == $port).containerPort) // $port) as $number
      | ["nsenter", "--net", "--target", $pid, "curl", "--silent", "--insecure", "--noproxy", "*"]
        + [.httpHeaders[]? | "--header", "\(.name): \(.value)"]
        + ["\(.scheme // "http")://\(.host // "localhost"):\($number)/\(.path // "" | ltrimstr("/"))"]
    else [] end
  | .[] | "\(.)\u0000"'
readonly WRITES_TO_VOLUME='any(.status.mounts[]?;
  (.readonly | not) and .containerPath != "/etc/hosts" and .containerPath != "/dev/termination-log")'

handles_sigterm() {
  local field mask
  while read -r field mask; do
    if [[ $field == SigCgt: || $field == SigBlk: ]] && ((16#$mask & SIGTERM_BIT)); then return 0; fi
  done <"/proc/$1/status"
  # An init such as tini waits for signals, and meanwhile neither catches nor blocks them.
  grep -qsE 'sigtimedwait|^(tini.*|dumb-init|catatonit)$' "/proc/$1/comm" "/proc/$1"/task/*/wchan
}

end_container() {
  local id=${1%:*} grace=${1#*:} report pid hook=()
  if report=$(crictl --timeout 20s inspect "$id"); then
    pid=$(jq .info.pid <<<"$report")
    ((pid > 1)) || return 0
    mapfile -d '' hook < <(jq --join-output "$HOOK_COMMAND" <<<"$report")
    if ((${#hook[@]} == 0)) && ! handles_sigterm "$pid" && [[ $(jq "$WRITES_TO_VOLUME" <<<"$report") == false ]]; then
      echo "$pid"
      return
    fi
  fi
  if ((${#hook[@]} > 0 && grace > 0)); then
    SECONDS=0
    timeout "$grace" "${hook[@]}" >/dev/null
    grace=$((grace - SECONDS > 2 ? grace - SECONDS : 2))
  fi
  crictl --timeout 20s stop --timeout "$grace" "$id" >/dev/null
}

# The kubelet would start them again.
systemctl stop kubelet
for container; do end_container "$container" & done
wait
