#!/bin/bash
# Runs the commands that arrive on its input, all at once, and prints each one's result.
# A request is a count, then that many fields, each ended by NUL: an ID, the input and the arguments.
# A reply is one line: the ID, the exit code and both outputs. Input and outputs are in base64.

# Not in /tmp, which may be a volume that a rewind empties.
dir=$(mktemp -d -p /run 2>/dev/null || mktemp -d) && command -v flock base64 >/dev/null || exit
trap 'rm -rf "$dir"' EXIT

answer() {
  local id=$1 input=$2 reply
  base64 -d <<<"$input" | (exec -- "${@:3}") >"$dir/$id.out" 2>"$dir/$id.err"
  reply="$id $? $(base64 -w 0 "$dir/$id.out") $(base64 -w 0 "$dir/$id.err")"
  { flock 9 && echo "$reply"; } 9>"$dir/lock"
}

echo listening
while read -r -d '' count; do
  fields=()
  while ((count-- > 0)); do
    IFS= read -r -d '' field || exit
    fields+=("$field")
  done
  answer "${fields[@]}" &
done
