#!/bin/bash
# Prints how many packets have come to a port of this container since the first call, or nothing if it cannot count.
# Usage: count-arrivals.sh PROTOCOL PORT
name=kindred-arrivals-$1-$2
# The rule has no target, so it only counts.
rule=(PREROUTING -t mangle -w -p "$1" --dport "$2" -m addrtype --dst-type LOCAL -m comment --comment "$name")
for program in iptables ip6tables; do
  if "$program" -C "${rule[@]}" || "$program" -I "${rule[@]}"; then
    "$program-save" -c -t mangle | grep -w "$name" | cut -d : -f 1 | tr -d '['
  elif [[ $program == iptables ]]; then
    break
  fi
done 2>/dev/null
