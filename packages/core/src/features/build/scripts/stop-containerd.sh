#!/bin/sh
# Stops what start-containerd.sh started, and leaves nothing of it for the image.
# Usage: stop-containerd.sh /run

pid=$(cat "$1/kindred/pid") && kill "$pid"
# Process 1 reaps nothing, so an ended process stays as a zombie.
while grep -qs '^State:.[^Z]' "/proc/$pid/status"; do sleep 0.05; done
rm -rf "$1/kindred" "$1/containerd"
