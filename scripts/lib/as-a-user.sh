#!/usr/bin/env bash
# In the lab: runs a command as on a user's machine, whose docker has pulled the images and is to be found.
# Usage: scripts/lab scripts/lib/as-a-user.sh COMMAND [ARG...]
set -euo pipefail

docker tag "$LAB_BUSYBOX_IMAGE" docker.io/library/busybox:1.37
export E2E_NODE_IMAGE=$LAB_NODE_IMAGE
unset "${!LAB_@}" KINDRED_USE_LAB KINDRED_PROVIDER E2E_PROVIDER

contents() { docker ps --all --quiet && docker volume ls --quiet && docker network ls --quiet; }
before=$(contents)
"$@"
if [[ $(contents) != "$before" ]]; then
  echo "$1 left containers, volumes or networks behind." >&2
  exit 1
fi
