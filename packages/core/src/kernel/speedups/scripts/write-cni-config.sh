#!/bin/bash
# Pods start as soon as there is a CNI config, but are safe only once kindnet masquerades and enforces policies.
# Usage: write-cni-config.sh MODE ROOT CONFIG IPTABLES...
#   when-safe  returns at once, and writes the config in the background when pods are safe
#   at-once    writes it now, for a cluster that has no pod of a user's yet
#   confirm    returns when pods are safe. If kindnet does not come up, it takes back the config
mode=$1 root=$2
config=${3/\"MTU\"/$(<"$root/sys/class/net/eth0/mtu")}
shift 3
file=$root/etc/cni/net.d/10-kindnet.conflist
queues=$root/proc/net/netfilter/nfnetlink_queue

masquerades() {
  local iptables rules
  for iptables; do
    rules=$("$iptables" --wait -t nat -S)
    [[ $rules == *"-j KIND-MASQ-AGENT"* && $rules =~ "-A KIND-MASQ-AGENT "[^$'\n']*"-j MASQUERADE" ]] || return 1
  done
}

# kindnet's policy engine opens its packet queue once it has read the policies. An older kindnet has no engine.
enforces_policies() {
  ! grep -q networkpolicies "$root/kind/manifests/default-cni.yaml" || grep -qs . "$queues"
}

is_ours() {
  [[ -e $file && $(<"$file") == "$config" ]]
}

# A rootless node may not read the list of queues. There, kindnet's own config is the only sign that it is ready for pods.
is_ready_for_pods() {
  enforces_policies || { [[ ! -r $queues ]] && ! is_ours; }
}

write() {
  mkdir -p "${file%/*}" && echo "$config" >"$file.kindred" && mv "$file.kindred" "$file"
}

write_when_safe() {
  while [[ ! -e $file ]] && ((SECONDS < 300)); do
    if masquerades "$@" && enforces_policies; then write; else sleep 0.2; fi
  done
}

# Where the kernel has no packet queue, kindnet goes on without policies. So the wait is short once it masquerades.
confirm() {
  while is_ours && ! masquerades "$@"; do
    if ((SECONDS >= ${KINDRED_WAIT:-60})); then
      rm "$file"
      return
    fi
    sleep 0.1
  done
  SECONDS=0
  until is_ready_for_pods || ((SECONDS >= ${KINDRED_WAIT:-15})); do sleep 0.05; done
}

case $mode in
  at-once) write ;;
  confirm) confirm "$@" ;;
  when-safe)
    # A process group of its own outlasts the exec.
    set -m
    write_when_safe "$@" </dev/null &>/dev/null &
    ;;
esac
