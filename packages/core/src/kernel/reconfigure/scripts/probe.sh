#!/bin/bash
# Prints the name of each program that answers at its URL, up to the first that does not within the time. Then it prints
# how often the kubelet has had to be restarted. Probing one at a time leaves the CPU to the programs that are starting.
# Usage: probe.sh SECONDS NAME=URL...
seconds=$1
shift

# A kubelet answers before its resource managers have started, and exits if they do not. So it must keep that up.
is_steady() {
  local first_answer
  first_answer=${KINDRED_ROOT:-}/run/kindred-kubelet-$(systemctl show --property MainPID --value kubelet)
  [[ -e $first_answer ]] || : >"$first_answer"
  [[ ! $(find "$first_answer" -newermt '1.5 seconds ago') ]]
}

answers() {
  curl --silent --fail --insecure --globoff --noproxy '*' --max-time 3 --output /dev/null "$2" &&
    { [[ $1 != kubelet ]] || is_steady; }
}

for probe; do
  until answers "${probe%%=*}" "${probe#*=}"; do
    ((SECONDS < seconds)) || break 2
    sleep 0.2
  done
  echo "${probe%%=*}"
done
systemctl show --property NRestarts --value kubelet
