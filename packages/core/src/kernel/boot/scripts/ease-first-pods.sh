#!/bin/bash
# For a while, keeps two things from holding up the pods that a kubelet starts all at once.
# Usage: ease-first-pods.sh SECONDS
seconds=$1 cgroups=${KINDRED_ROOT:-}/sys/fs/cgroup
pods=kubelet.slice/kubelet-kubepods.slice
best_effort=$pods/kubelet-kubepods-besteffort.slice

# On cgroup v1, until a slice has a container, systemd removes its empty directory in `devices` whenever it changes the
# slice. A kubelet that is just making a pod's directory there fails, and tries again after ten seconds or more.
# A directory with a process in it cannot be removed.
pin() {
  mkdir -p "$cgroups/devices/$1" || return 0
  sleep "$seconds" &
  echo $! >"$cgroups/devices/$1/cgroup.procs"
}

# kube-proxy asks for no CPU, so on a busy machine it gets next to none. The kubelet lowers the weight again with each
# new pod and once a minute, which also undoes this.
raise_weight() {
  # Waiting on a silent pipe spares a process for each pause.
  exec 9<> <(:)
  while ((SECONDS < seconds)); do
    echo "$2" 2>/dev/null >"$1"
    read -rt 0.05 -u 9
  done
}

if [[ -e $cgroups/cgroup.controllers ]]; then
  raise_weight "$cgroups/$best_effort/cpu.weight" 100
else
  pin "$pods/kubelet-kubepods-burstable.slice"
  pin "$best_effort"
  cpu=$cgroups/cpu
  [[ -d $cpu ]] || cpu=$cgroups/cpu,cpuacct
  raise_weight "$cpu/$best_effort/cpu.shares" 2048
fi
wait
