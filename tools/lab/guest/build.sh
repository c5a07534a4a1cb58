#!/bin/bash
# Builds what a guest needs beyond the rest of the lab. Prints its layers, joined by colons, topmost first.
# shellcheck source-path=SCRIPTDIR/..
set -euo pipefail
shopt -s inherit_errexit
source "$LAB_SOURCE/lib/say.sh"
source "$LAB_SOURCE/lib/host.sh"
source "$LAB_SOURCE/lib/stages.sh"
source "$LAB_SOURCE/plan.sh"
umask 022

guest_packages=(
  systemd systemd-sysv dbus dbus-user-session libpam-systemd kmod login
  uidmap passt slirp4netns rootlesskit fuse-overlayfs ipvsadm
)

prepare_host_for_guest
debian=$(stage debian:guest "${engine_packages[@]}" "${guest_packages[@]}")
kernel=$(stage guest-kernel linux-source-6.12)
preload=$(stage guest-preload)
echo "$preload/root:$kernel/root:$debian/root"
