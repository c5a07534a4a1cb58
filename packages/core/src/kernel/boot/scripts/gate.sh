#!/bin/bash
# Holds the scheduler and the controller manager until the API server is ready, so that neither backs off. Each opens
# its serving certificate before it calls the API, and so waits, fully started, at a pipe in that file's place.
# The pipes are in /run, so none outlasts the boot.
# Usage: gate.sh DIRECTORY close|open         gate.sh DIRECTORY open-when-ready SECONDS
directory=$1 root=${KINDRED_ROOT:-}
components=(kube-controller-manager kube-scheduler)

hold() {
  local pair=$directory/$1/$1
  # With a directory, the component may be running already.
  [[ ! -e $directory/$1 ]] && grep -qsF -- "--cert-dir=$directory/$1" "$root/etc/kubernetes/manifests/$1.yaml" || return 0
  if sh "${0%/*}/sign-certificates.sh" "$pair" localhost DNS:localhost,IP:127.0.0.1; then
    mkfifo "$pair.pipe" && ln "$pair.crt" "$pair.real" && ln --force "$pair.pipe" "$pair.crt"
  else
    # The component makes its own pair, but only if it finds neither half.
    rm -f "$pair.crt" "$pair.key"
  fi
}

release() {
  local pair=$directory/$1/$1
  [[ -p $pair.pipe ]] || return 0
  # The real file goes back first, since the component reads it as soon as it wakes.
  [[ ! -e $pair.real ]] || mv --force "$pair.real" "$pair.crt"
  # The pipe stays open for a moment, for a component that has found it and not yet begun to wait.
  sleep 0.5 <>"$pair.pipe"
  rm "$pair.pipe"
}

for_each() {
  local component
  for component in "${components[@]}"; do "$1" "$component" & done
  wait
}

await_api_server() {
  local server host port status
  server=$(sed -n 's|^ *server: https://||p' "$root/etc/kubernetes/scheduler.conf") && [[ $server ]] || return 0
  host=${server%:*} port=${server##*:}
  # Trying the port costs less CPU time than curl does.
  until : 2>/dev/null <>"/dev/tcp/${host//[][]/}/$port"; do sleep 0.1; done
  while :; do
    status=$(curl --silent --insecure --globoff --noproxy '*' --max-time 5 --output /dev/null --write-out '%{http_code}' \
      "https://$server/readyz")
    # A server that refuses anonymous callers will never say more.
    [[ $status != 200 && $status != 401 ]] || return 0
    sleep 0.05
  done
}

open_when_ready() {
  local waits=()
  compgen -G "$directory/*/*.pipe" >/dev/null || return 0
  await_api_server &
  waits+=($!)
  sleep "$1" &
  waits+=($!)
  wait -n
  kill "${waits[@]}" 2>/dev/null
  for_each release
}

case $2 in
  close) for_each hold ;;
  open) for_each release ;;
  open-when-ready) open_when_ready "$3" ;;
esac
