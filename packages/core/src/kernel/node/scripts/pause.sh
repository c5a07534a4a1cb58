#!/bin/bash
# Stops the kubelet, containerd and every pod, and lets them go on when it exits, which it does when its
# input ends or falls silent. So the node recovers by itself even if the caller is killed. Signals are used
# because they work alike on both cgroup versions, and leave a paused node killable.
# Exits with 75 if the node is paused already.

exec 9>/run/kindred-pause.lock
flock --nonblock 9 || exit 75
held=()
trap 'kill -CONT "${!held[@]}" 2>/dev/null' EXIT
trap 'exit 1' HUP INT PIPE TERM

read -rd '' own </proc/self/cgroup
workload='kubepods|/(kubelet|containerd)\.service'
cd /proc || exit
more=yes
while [[ $more ]]; do
  more=''
  for pid in [0-9]*; do
    groups='' status=''
    { read -rd '' groups <"$pid/cgroup"; read -r status <"$pid/stat"; } 2>/dev/null
    [[ $pid != 1 && ! ${held[pid]} && $groups != "$own" && $groups =~ $workload && $status != *') T '* ]] || continue
    held[pid]=yes more=yes
    kill -STOP "$pid" 2>/dev/null
  done
done

echo paused
while read -rt 20 word; do [[ $word != resume ]] || exit 0; done
exit 1
