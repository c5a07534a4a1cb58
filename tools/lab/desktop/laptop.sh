#!/bin/bash
# Hides what only the engines' machine has, and runs a command as an ordinary user.
# Usage: laptop.sh COMMAND [ARG...]
set -euo pipefail

hostname laptop
echo 0 >/proc/sys/net/ipv4/ip_forward
for hidden in /run /sys /proc/sys /usr/lib/modules /var/lib/{docker,containerd,containers}; do
  mount -t tmpfs hidden "$hidden"
done
# podman's client is built for Linux, and looks here even when its engine is elsewhere.
mkdir -p /sys/fs/cgroup

# The user is the checkout's owner under another ID, and so can write there, but has no privileges.
IFS=: read -r owner group < <(stat --format %u:%g .)
echo "$USER:x:501:20::$HOME:/bin/bash" >>/etc/passwd
chown --recursive "$owner:$group" "$HOME"
export NODE_OPTIONS=--import=${0%/*}/darwin.js
exec setpriv --reuid "$owner" --regid "$group" --clear-groups unshare --map-user=501 --map-group=20 -- "$@"
