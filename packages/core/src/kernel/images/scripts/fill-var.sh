#!/bin/bash
# A node's first process. It fills an empty /var, with links in place of the image's large blobs, and runs the command.
# Usage: fill-var.sh COMMAND...
set -euo pipefail
root=${KINDRED_ROOT:-}
var=$root/var image=$root/run/kindred-image
content=lib/containerd/io.containerd.content.v1.content
blobs=$content/blobs/sha256
unfilled=$var/.kindred-unfilled

fill() {
  local attributes=(--numeric-owner --xattrs --xattrs-include='*' --xattrs-exclude=security.selinux)
  local left_out=(-path "./$blobs/*" -size +1M)
  # The engine has mounted something there.
  [[ -L $var/run || ! -d $var/run ]] || left_out+=(-o -path ./run)
  (cd "$image/var" && find . ! \( "${left_out[@]}" \) -print0) |
    tar --create --directory="$image/var" "${attributes[@]}" --no-recursion --null --files-from=- |
    tar --extract --directory="$var" "${attributes[@]}" --preserve-permissions --warning=no-timestamp
  [[ -d $var/$blobs ]] || return 0
  # The links are relative, so they hold in a pod that mounts containerd's folder too.
  mkdir -p "$var/$content/kindred-image"
  find "$image/var/$blobs" -type f -size +1M -printf '../../kindred-image/%f\0' |
    xargs -0 -r ln --symbolic --force --target-directory="$var/$blobs"
}

# The mark stays until the end, so a boot that is cut short is made up for by the next.
[[ -e $var/tmp || -e $var/lib/containerd ]] || : >"$unfilled"

if [[ -e $unfilled || -d $var/$content/kindred-image ]]; then
  # The volume hides the image's /var. A bind of / that is not recursive shows it again.
  mkdir -p "$image"
  mount --bind "$root/" "$image"
  if [[ -e $unfilled ]]; then fill; rm "$unfilled"; fi
  [[ ! -d $image/var/$blobs ]] || mount --bind --read-only "$image/var/$blobs" "$var/$content/kindred-image"
  umount "$image"
  rmdir "$image"
fi

# A seed is containerd's folder with the images unpacked. Only a new node may take one, and only a whole one.
seed=${KINDRED_CONTAINERD_SEED:-} taken=$var/lib/kindred-node/seed
if [[ $seed && ! -e $taken ]]; then
  if [[ -d $seed && ! $(find "$seed" -xtype l) ]]; then
    rm -rf "$var/lib/containerd/io.containerd.snapshotter.v1.overlayfs"
    cp --archive --remove-destination "$seed/." "$var/lib/containerd"
  else
    seed=
  fi
  install --directory --mode=700 "${taken%/*}"
  printf %s "$seed" >"$taken"
fi

exec "$@"
