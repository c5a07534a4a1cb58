# shellcheck shell=bash
# What LAB_HOST=windows adds to the sandbox.

# windows_layers DEBIAN: prints their directories.
windows_layers() {
  local wine
  wine=$(stage wine)
  echo "$wine"
  stage windows-prefix "$wine" "$1" 22
  [[ $LAB_EXTRAS == 0 ]] || stage windows-clients 28.5.2
}
