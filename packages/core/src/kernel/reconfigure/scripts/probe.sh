#!/bin/bash
# Prints the name of each program that answers at its URL, and then how often the kubelet has had to be restarted.
# Usage: probe.sh NAME=URL...

# A kubelet answers before its resource managers have started, and exits if they do not. So it must keep that up.
is_steady() {
  local first_answer
  first_answer=${KINDRED_ROOT:-}/run/kindred-kubelet-$(systemctl show --property MainPID --value kubelet)
  [[ -e $first_answer ]] || : >"$first_answer"
  [[ ! $(find "$first_answer" -newermt '1.5 seconds ago') ]]
}

for probe; do
  name=${probe%%=*}
  curl --silent --fail --insecure --globoff --noproxy '*' --max-time 3 --output /dev/null "${probe#*=}" &&
    { [[ $name != kubelet ]] || is_steady; } && echo "$name" &
done
wait
systemctl show --property NRestarts --value kubelet
