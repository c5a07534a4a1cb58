#!/bin/bash
# Runs a command in new namespaces and cgroups, with the engines up and no route out.
# Usage: enter.sh WORK ROOT STORE DIRECTORY COMMAND [ARG...]
#   WORK       a new directory named "sandbox" inside $LAB_RUN, for all that the sandbox writes
#   ROOT       the layers of the root filesystem, joined by colons, topmost first
#   STORE      a store stage, whose images the engines start with; may be empty
#   DIRECTORY  the one directory that is shared with the host, and the working directory
set -euo pipefail
umask 022
work=$1
mkdir "$work"
name=kindred-lab-$(</proc/sys/kernel/random/uuid)

# A child of the caller's cgroup in every hierarchy, so that the caller's limits keep applying.
while IFS=: read -r _ controllers path; do
  hierarchy=/sys/fs/cgroup/${controllers#name=}
  [[ $controllers ]] || hierarchy=/sys/fs/cgroup/unified
  [[ -d $hierarchy ]] || continue
  group=$hierarchy${path%/}/$name
  echo "$group" >>"$work/cgroups"
  mkdir -p "$group"
  if [[ $controllers == cpuset ]]; then
    echo "$(<"$group/../cpuset.cpus")" >"$group/cpuset.cpus"
    echo "$(<"$group/../cpuset.mems")" >"$group/cpuset.mems"
  fi
  echo $$ >"$group/cgroup.procs"
done <<<"$(</proc/self/cgroup)"

exec unshare --mount --net --pid --uts --ipc --cgroup --fork --kill-child "$LAB_SOURCE/sandbox/assemble.sh" "$@"
