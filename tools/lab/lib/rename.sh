# shellcheck shell=bash

# rename_image ARCHIVE SED_SCRIPT NEW_ARCHIVE: copies an archive of one image, and edits the image's name.
rename_image() {
  local parts name
  parts=$(mktemp -d -p .)
  tar -xf "$1" -C "$parts"
  name=$(jq --raw-output '.[0].RepoTags[0]' "$parts/manifest.json" | sed "$2")
  tar -xOf "$1" manifest.json | jq --arg name "$name" '.[0].RepoTags = [$name]' >"$parts/manifest.json"
  (cd "$parts" && tar -c -- *) >"$3"
  rm -r "$parts"
}
