#!/bin/bash
# Prints one file at or under a path that was written after a time, if there is any.
# Usage: find-written.sh TIME PATH [PATH_TO_SKIP...]
set -euo pipefail
since=$1 path=$2
[[ -e $path ]] || exit 0
# What is bound there is not the node's: it is the engine's /etc/hosts, or the mount of an update that was killed.
[[ $(findmnt --noheadings --output FSROOT --mountpoint "$path") != /?* ]] || exit 0

skipped=(-false)
for each in "${@:3}"; do [[ ! -e $each ]] || skipped+=(-o -samefile "$each"); done
# Where an engine shares an image's files by hard links, a new link moves their change time.
find -H "$path" -ignore_readdir_race \( "${skipped[@]}" \) -prune -o \
  -type f -newerct "$since" \( -links 1 -o -newermt "$since" \) -printf %p -quit
