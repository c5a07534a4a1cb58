#!/bin/bash
# Reads the files of the engine's machine, which are mounted at ROOT. Each field of the output ends with a NUL.
# Usage: read-machine.sh ROOT specs FOLDER...   the text of each CDI spec
#        read-machine.sh ROOT types PATH...     "device" for a device or a folder, "file" or "missing"
#        read-machine.sh ROOT files PATH...     the content of each, in base64
set -euo pipefail
shopt -s nullglob
root=$1 command=$2
shift 2

# Follows links as the machine would: /var/run leads to its /run, and not to this container's.
resolve() {
  local rest=$1/ path='' part link hops=0
  while [[ $rest ]]; do
    part=${rest%%/*} rest=${rest#*/}
    if [[ $part == .. ]]; then
      path=${path%/*}
    elif [[ $part && $part != . ]]; then
      if [[ -L $root$path/$part ]] && ((hops++ < 40)); then
        link=$(readlink "$root$path/$part")
        [[ $link != /* ]] || path=''
        rest=$link/$rest
      else
        path+=/$part
      fi
    fi
  done
  echo "$root$path"
}

for argument; do
  path=$(resolve "$argument")
  case $command in
    specs)
      for file in "$path"/*.{json,yaml}; do
        cat "$(resolve "${file#"$root"}")" 2>/dev/null || true
        printf '\0'
      done
      ;;
    types)
      if [[ -c $path || -b $path || -d $path ]]; then type=device; elif [[ -e $path ]]; then type='file'; else type=missing; fi
      printf '%s\0' "$type"
      ;;
    files)
      base64 --wrap=0 "$path"
      printf '\0'
      ;;
  esac
done
