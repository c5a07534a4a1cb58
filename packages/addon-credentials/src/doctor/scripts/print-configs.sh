#!/bin/sh
# Prints a kubelet's credential provider config, or each one in a directory with a NUL after it.
# Usage: print-configs.sh PATH

[ -d "$1" ] || exec cat "$1"
for file in "$1"/*; do
  case $file in *.json | *.yaml | *.yml) cat "$file" && printf '\0' ;; esac
done
