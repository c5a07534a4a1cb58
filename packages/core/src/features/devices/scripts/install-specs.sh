#!/bin/bash
# Puts the CDI specs and the programs in /var/lib/kindred-cdi.new in place of those from before. With none there, it
# only takes those away. A program is linked from its path on the engine's machine, unless the node has its own there.
set -euo pipefail
shopt -s nullglob globstar dotglob
root=${KINDRED_ROOT:-}
store=$root/var/lib/kindred-cdi

for spec in "$root"/etc/cdi/kindred-*.json; do
  [[ -e $store.new/specs/${spec##*/} ]] || rm "$spec"
done
for program in "$store"/programs/**; do
  link=$root${program#"$store"/programs}
  if [[ -L $link && $(readlink "$link") == "$program" ]]; then rm "$link"; fi
done
rm -rf "$store"
[[ -d $store.new ]] || exit 0
mv "$store.new" "$store"

for program in "$store"/programs/**; do
  link=$root${program#"$store"/programs}
  [[ -f $program && ! -e $link ]] || continue
  mkdir -p "${link%/*}"
  ln -sf "$program" "$link"
done
for spec in "$store"/specs/*; do
  mkdir -p "$root/etc/cdi"
  # containerd watches the folder, and must not see half a file.
  cp "$spec" "$root/etc/cdi/kindred.new"
  mv "$root/etc/cdi/kindred.new" "$root/etc/cdi/${spec##*/}"
done
