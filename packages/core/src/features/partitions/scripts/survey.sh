#!/bin/bash
# Prints the node's record of partitions, its cluster's pod subnets, and the routes that lead through other machines.
record=${KINDRED_ROOT:-}/run/kindred-partitions.v1.json
if [[ -e $record ]]; then echo "record $(<"$record")"; fi
sed -n 's/^ *podSubnet:/subnets/p' "${KINDRED_ROOT:-}/kind/kubeadm.conf"
{
  ip -4 route
  ip -6 route
} 2>/dev/null | sed -nE 's/^([0-9a-f.:/]+) via ([0-9a-f.:]+) .*/route \1 \2/p'
