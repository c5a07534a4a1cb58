#!/bin/bash
# Usage: save-files.sh ROOT [MOUNTINFO]
# Copies what a node has written outside /var into /var, which outlives its container.
set -euo pipefail
cd "$1"
store=var/lib/kindred-node
created=usr/local/lib/kindred/container-created
# A container that was made again gets this file once it has booted. Until then, the copy that it came from stays.
[[ -s $created ]] || exit 0
since=$(<"$created")

umask 077
mkdir -p "$store"
exec 9>"$store/lock"
flock 9

# Each boot makes these anew, and mounts are the engine's or the user's.
skipped=(-path ./var -o -path "./$created" -o -path ./.dockerenv -o -path ./etc/machine-id -o -path ./etc/alternatives)
while read -r _ _ _ _ target _; do
  printf -v target %b "${target//\\/\\0}"
  [[ $target == "${PWD%/}"/?* ]] || continue
  target=${target#"${PWD%/}"/}
  [[ $target =~ ^(var|run|sys|proc|dev)/ ]] && continue
  for special in "\\" "*" "?" "["; do target=${target//"$special"/"\\$special"}; done
  skipped+=(-o -path "./$target")
done <"${2:-/proc/self/mountinfo}"

# An image's files are older than the container. But where an engine shares them by hard links, a new link moves
# their change time. The control plane's files are saved whatever the clock has done.
mapfile -d '' changed < <(
  find . -mindepth 1 \( "${skipped[@]}" \) -prune -o ! -type s \
    \( -newerct "$since" \( -links 1 -o -type d -o -newermt "$since" \) \
    -o -path './etc/kubernetes*' -o -path ./kind/kindred.json \) -printf '%C@ %p\0'
)
((${#changed[@]} > 0))
state=$(printf '%s\0' "${changed[@]}" | sha256sum)
[[ -f $store/files.v1.tar && $state == "$(cat "$store/state" 2>/dev/null)" ]] && exit 0

# tar exits with 1 if a file changed as it was read. Its time has then moved, so the next run saves it again.
printf '%s\0' "${changed[@]#* }" |
  tar --create --file="$store/files.new" --numeric-owner --ignore-failed-read --no-recursion --null --files-from=- ||
  (($? == 1)) || { rm -f "$store/files.new" && exit 1; }
[[ -f $store/version && $(<"$store/version") == "$(<kind/version)" ]] || cp kind/version "$store/version"
mv "$store/files.new" "$store/files.v1.tar"
echo "$state" >"$store/state"
