#!/bin/bash
# Gives the node these rules, or with no arguments takes them all away. A boot does that too: the rules are in the
# node's network namespace, and the record is in /run.
# Usage: set-rules.sh [RECORD IPV4_RULES IPV6_RULES]
set -euo pipefail

record=${KINDRED_ROOT:-}/run/kindred-partitions.v1.json
# A node's own pods are behind interfaces with other names.
jumps=(
  "mangle PREROUTING -i eth+ -j KINDRED-CUT-IN"
  "mangle POSTROUTING -o eth+ -j KINDRED-CUT-OUT"
  "filter INPUT -j KINDRED-CUT"
)

# set_rules PROGRAM RULES
set_rules() {
  local jump table rule
  [[ ! $2 ]] || "$1-restore" --wait --noflush <<<"$2"
  for jump in "${jumps[@]}"; do
    read -ra rule <<<"$jump"
    table=("$1" --wait -t "${rule[0]}") rule=("${rule[@]:1}")
    if [[ $2 ]]; then
      "${table[@]}" -C "${rule[@]}" 2>/dev/null || "${table[@]}" -I "${rule[@]}"
    elif "${table[@]}" -S "${rule[-1]}" &>/dev/null; then
      "${table[@]}" -F "${rule[-1]}"
      if "${table[@]}" -C "${rule[@]}" 2>/dev/null; then "${table[@]}" -D "${rule[@]}"; fi
      "${table[@]}" -X "${rule[-1]}"
    fi
  done
}

# The record comes first and goes last, so that there is never a rule without it.
if (($# > 0)); then
  echo "$1" >"$record.new"
  mv "$record.new" "$record"
fi
set_rules iptables "${2:-}"
set_rules ip6tables "${3:-}"
(($# > 0)) || rm -f "$record"
