#!/bin/bash
# Usage: write-cni-config.sh ROOT CONFIG IPTABLES...        It returns at once, and goes on in the background.
# Pods start as soon as there is a CNI config. So this writes it only once kindnet masquerades and enforces policies.
root=$1 config=$2
shift 2
file=$root/etc/cni/net.d/10-kindnet.conflist

masquerades() {
  local iptables rules
  for iptables; do
    rules=$("$iptables" --wait -t nat -S)
    [[ $rules == *"-j KIND-MASQ-AGENT"* && $rules =~ "-A KIND-MASQ-AGENT "[^$'\n']*"-j MASQUERADE" ]] || return 1
  done
}

# kindnet's policy engine opens its packet queue once it has read the policies. An older kindnet has no engine.
enforces_policies() {
  ! grep -q networkpolicies "$root/kind/manifests/default-cni.yaml" ||
    grep -q . "$root/proc/net/netfilter/nfnetlink_queue"
}

write_when_safe() {
  while [[ ! -e $file ]] && ((SECONDS < 300)); do
    if masquerades "$@" && enforces_policies; then
      mkdir -p "${file%/*}"
      echo "${config/\"MTU\"/$(<"$root/sys/class/net/eth0/mtu")}" >"$file.kindred"
      mv "$file.kindred" "$file"
    else
      sleep 0.2
    fi
  done
}

# A process group of its own outlasts the exec.
set -m
write_when_safe "$@" </dev/null &>/dev/null &
