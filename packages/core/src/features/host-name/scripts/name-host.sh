#!/bin/bash
# Gives the host its name in /etc/hosts, and prints its address. An engine in a virtual machine, or a rootless
# one, may have a name of its own for the host. Otherwise the host is the address given, or else the gateway.
# Usage: name-host.sh [4|6 [ADDRESS]]. The arguments are kept for later boots, which give none.

root=${KINDRED_ROOT:-}
settings=$root/usr/local/lib/kindred/host-settings
found=$root/run/kindred-host-address
hosts=$root/etc/hosts
host=host.kindred.internal

exec 9>"$found.lock" && flock 9
if (($#)) && [[ $* != "$(cat "$settings" 2>/dev/null)" ]]; then
  echo "$*" >"$settings"
  rm -f "$found"
fi
read -r family given 2>/dev/null <"$settings" || exit 0

# look_up [GETENT_OPTION]
look_up() {
  local name
  for name in host.containers.internal host.docker.internal host.lima.internal; do
    timeout 1 getent "$@" "ahostsv$family" $name 2>/dev/null 9>&- &
  done | awk '$1 !~ /^(127\.|::)/ { print $1; exit }'
}

if [[ ! -s $found ]]; then
  # podman puts its name in the hosts file, which spares the wait for a resolver that may not answer.
  address=$(look_up --service=files)
  [[ $address ]] || address=$(look_up)
  [[ $address ]] || address=${given:-$(ip "-$family" route show default | awk '{ print $3; exit }')}
  echo -n "$address" >"$found"
fi
address=$(<"$found")
[[ $address ]] || exit 0

if ! grep -qxF "$address $host" "$hosts"; then
  # The engine mounts this file, so it can be rewritten but not replaced.
  if grep -qF " $host" "$hosts"; then rest=$(grep -vF " $host" "$hosts") && echo "$rest" >"$hosts"; fi
  echo "$address $host" >>"$hosts"
fi
echo "$address"
