#!/bin/bash
# The kubelet refuses to start unless its cgroup root exists in every hierarchy.
set -euo pipefail

findmnt --list --noheadings --types cgroup,cgroup2 --output TARGET | sort -u | while read -r hierarchy; do
  for group in "$hierarchy"/{kubelet,kubelet.slice}; do
    mkdir -p "$group"
    for file in cpuset.cpus cpuset.mems; do
      [[ ! -f $group/$file ]] || echo "$(<"$hierarchy/$file")" >"$group/$file"
    done
  done
done
