#!/bin/bash
# The kubelet refuses to start unless its cgroup root exists, with every controller, in every hierarchy.
set -euo pipefail

# On cgroup v2 a cgroup has the controllers that its parent hands down, and only a parent with no processes
# can do so. As in kindest/node, a process that entered the node before systemd keeps the kubelet from starting.
hand_down_controllers() {
  local group=$1 controllers
  read -ra controllers <"$group/cgroup.controllers"
  echo "${controllers[@]/#/+}" >"$group/cgroup.subtree_control"
}

if [[ -f /sys/fs/cgroup/cgroup.controllers ]]; then
  for group in /sys/fs/cgroup{,/kubelet,/kubelet.slice}; do
    mkdir -p "$group"
    hand_down_controllers "$group"
  done
  exit
fi

findmnt --list --noheadings --types cgroup,cgroup2 --output TARGET | sort -u | while read -r hierarchy; do
  for group in "$hierarchy"/{kubelet,kubelet.slice}; do
    mkdir -p "$group"
    for file in cpuset.cpus cpuset.mems; do
      [[ ! -f $group/$file ]] || echo "$(<"$hierarchy/$file")" >"$group/$file"
    done
  done
done
