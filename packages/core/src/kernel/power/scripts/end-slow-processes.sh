#!/bin/sh
# Kills what has nothing to save and would hold up a node's shutdown.
# Usage: end-slow-processes.sh [PID...]

systemctl stop --no-block kubelet
# These two take many seconds to exit, for the sake of clients that are going down with them.
pkill -KILL -x 'kube-apiserver|coredns'
[ $# -eq 0 ] || kill -s KILL "$@"

# On cgroup v1, a container that was just starting may be left frozen, and the node could then never stop.
if [ -d /sys/fs/cgroup/freezer ]; then
  for _ in 1 2 3 4 5; do
    pgrep -x runc || break
    sleep 0.1
  done
  pkill -KILL -x runc
  echo THAWED | find /sys/fs/cgroup/freezer/kubelet* -name freezer.state -exec tee {} +
fi
