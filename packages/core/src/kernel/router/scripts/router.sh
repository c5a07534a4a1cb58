#!/bin/bash
# Runs in a router, which keeps its last ruleset in /etc/kindred.
# Usage: router.sh idle           restores the ruleset, so that a restart needs no controller, and then waits
#        router.sh load STEP...   stores the steps and the table for nft on stdin, and puts them into effect

lock() {
  mkdir -p /etc/kindred && cd /etc/kindred && exec 9<. && flock 9
}

# route FAMILY NODE MARK. Routes are only ever added, since established connections may still use those of former nodes.
route() {
  local ip=(ip "-${1#ipv}")
  if [[ $("${ip[@]}" rule show pref 0) ]]; then
    # Marks must count before the rule that delivers the container's own address to itself.
    "${ip[@]}" rule add pref 100 table local
    "${ip[@]}" rule delete pref 0
  fi
  # In IPVS mode a node holds the Service's address too, and ignores ARP requests from it. These come from another.
  [[ $1 == ipv6 ]] || ip address replace 169.254.0.1 peer "$2" scope link dev eth0
  "${ip[@]}" route replace default via "$2" table "$3"
  [[ $("${ip[@]}" rule show table "$3") ]] || "${ip[@]}" rule add pref 50 fwmark "$3" table "$3"
}

# Does what the "forward" steps say, which is all that their table holds, on an image that has no nft.
forward_with_iptables() {
  local step family target protocol port iptables=iptables chain
  if grep -q '^forward ipv6' steps; then iptables=ip6tables; fi
  "$iptables" -t nat -F
  while read -r step family target protocol port; do
    for chain in PREROUTING OUTPUT; do
      "$iptables" -t nat -A "$chain" -p "$protocol" --dport "$port" -j DNAT --to-destination "$target"
    done
  done <steps
  "$iptables" -t nat -A POSTROUTING -m conntrack --ctstate DNAT -j MASQUERADE
}

apply() {
  local step family address mark
  while read -r step family address mark; do
    case $step in
      route) route "$family" "$address" "$mark" ;;
      address) ip address replace "$address" dev eth0 ;;
    esac
  done <steps
  if ! hash nft 2>/dev/null && grep -q ^forward steps; then forward_with_iptables; else nft --file ruleset; fi
  if [[ ! -e /dev/shm/announced ]]; then
    # Neighbours may remember an earlier container. Setting the hardware address, even to itself, corrects them.
    ip link set eth0 address "$(</sys/class/net/eth0/address)" || true
    touch /dev/shm/announced
  fi
}

if [[ $1 == idle ]]; then
  trap 'exit 0' TERM RTMIN+3
  (
    set -e
    lock
    [[ ! -e ruleset ]] || apply
  )
  sleep infinity &
  wait
else
  set -e
  lock
  cat >next
  printf '%s\n' "${@:2}" >steps
  mv next ruleset
  apply
fi
