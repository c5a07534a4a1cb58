#!/bin/sh
# Starts containerd without its Kubernetes plugins, in a container that has no init, and waits until it answers.
# Usage: start-containerd.sh /run

mkdir -p "$1/kindred" && cd "$1/kindred" || exit
echo 'version = 2
disabled_plugins = ["io.containerd.grpc.v1.cri", "io.containerd.cri.v1.images", "io.containerd.cri.v1.runtime"]' >config.toml
command -v containerd ctr >/dev/null || { echo "the image has no containerd" >&2; exit 1; }

setsid containerd --config config.toml </dev/null >log 2>&1 &
echo $! >pid
until ctr --connect-timeout 200ms version >/dev/null 2>&1; do
  grep -qs '^State:.[^Z]' /proc/$!/status || { tail -n 5 log >&2; exit 1; }
  sleep 0.05
done
