#!/bin/sh
# Keeps a node on cgroup v1 from starting containers, and thaws those that runc had frozen to start them.
pkill -STOP -x 'kubelet|containerd|containerd-shim'
pkill -KILL -x runc
echo THAWED | find /sys/fs/cgroup/freezer/kubelet* -name freezer.state -exec tee {} +
