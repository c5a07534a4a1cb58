#!/bin/sh
# Installs the kindred executable from a release, for one user. It needs no root.
# Everything is in a function, so that a copy of this script that is cut short does nothing.
set -eu

# A release fills these two in, in its own copy.
mirror=''
version=''

usage() {
  cat <<'END'
Usage: install.sh [--dir DIRECTORY] [--version VERSION] [--mirror URL]

  --dir      where to put kindred and kindred-ccm (default: ~/.local/bin)
  --version  the release to install (default: the one that this script came with)
  --mirror   where the releases are; it must serve URL/vVERSION/FILE (default: $KINDRED_MIRROR)
END
}

# fail CAUSE REMEDY
fail() {
  printf 'ERROR: %s\n%s\n' "$1" "$2" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null
}

read_arguments() {
  while [ $# -gt 0 ]; do
    flag=${1%%=*}
    case $flag in
      -h | --help) usage && exit 0 ;;
      --dir | --version | --mirror) ;;
      *) fail "unknown argument '$1'" "$(usage)" ;;
    esac
    if [ "$flag" != "$1" ]; then value=${1#*=}; else shift && value=${1:-}; fi
    [ -n "$value" ] || fail "$flag needs a value" "$(usage)"
    case $flag in
      --dir) directory=$value ;;
      --version) version=${value#v} ;;
      --mirror) mirror=$value ;;
    esac
    shift
  done
  if [ -z "$mirror" ] || [ -z "$version" ]; then
    fail "this copy of install.sh belongs to no release" \
      "Pass --mirror and --version, or build kindred in a clone with scripts/executable."
  fi
  # A shell leaves the ~ of --dir=~/bin as it is.
  case $directory in
    \~ | \~/*) directory=$HOME${directory#\~} ;;
    /*) ;;
    *) directory=$PWD/$directory ;;
  esac
  directory=${directory%/}
}

name_file() {
  case $(uname -s) in
    Linux) system=linux ;;
    Darwin) system=darwin ;;
    *) fail "this script does not install on $(uname -s)" "On Windows, download the release's .exe file." ;;
  esac
  case $(uname -m) in
    x86_64 | amd64) machine=amd64 ;;
    aarch64 | arm64) machine=arm64 ;;
    *) fail "there is no executable for $(uname -m)" "Install the release's .tgz file with npm." ;;
  esac
  [ "$system-$machine" != darwin-amd64 ] ||
    fail "there is no executable for Intel Macs" "Install the release's .tgz file with npm."
  file=kindred-$system-$machine.gz
}

# download NAME
download() {
  url=${mirror%/}/v$version/$1
  if has curl; then
    curl --fail --silent --show-error --location --connect-timeout 30 --speed-time 60 --output "$work/$1" --url "$url"
  elif has wget; then
    wget -q -T 60 -O "$work/$1" -- "$url"
  else
    fail "neither curl nor wget is installed" "Install one of them."
  fi || fail "cannot download $1 of kindred $version" "Check the version, the mirror and your connection, and try again."
}

verify() {
  expected=$(tr -d '\r*' <"$work/SHA256SUMS" | awk -v file="$file" '$2 == file { print tolower($1) }')
  [ -n "$expected" ] || fail "SHA256SUMS does not list $file" "Check that the mirror serves the release's own files."
  if has sha256sum; then
    actual=$(sha256sum <"$work/$file")
  elif has shasum; then
    actual=$(shasum -a 256 <"$work/$file")
  else
    fail "neither sha256sum nor shasum is installed" "Install one of them."
  fi
  [ "${actual%% *}" = "$expected" ] ||
    fail "the checksum of $file is wrong, so nothing was installed" \
      "The download was cut short, or the file was changed. Try again, or use another mirror."
}

# The last step is a rename, so an earlier kindred stays whole until then, even while it runs.
install_file() {
  [ ! -d "$directory/kindred" ] || fail "$directory/kindred is a directory" "Choose another place with --dir."
  draft=$directory/.kindred.$$
  { mkdir -p "$directory" && gzip -dc <"$work/$file" >"$draft" && chmod 755 "$draft"; } ||
    fail "cannot write to $directory" "Choose a directory of your own with --dir."
  "$draft" version >/dev/null ||
    fail "the executable does not run here, so nothing was installed" \
      "On Linux it needs glibc 2.28 and libstdc++. Elsewhere, as on Alpine, install the release's .tgz file with npm."
  mv -f "$draft" "$directory/kindred"
  ln -sf kindred "$directory/kindred-ccm"
}

main() {
  directory=\~/.local/bin
  mirror=${KINDRED_MIRROR:-$mirror}
  read_arguments "$@"
  name_file

  draft=''
  work=$(mktemp -d)
  trap 'rm -rf "$work"; [ ! -e "$draft" ] || rm -f "$draft"' EXIT
  trap 'exit 1' HUP INT TERM
  download SHA256SUMS
  download "$file"
  verify
  install_file

  printf 'Installed kindred %s as %s\n' "$version" "$directory/kindred"
  case :$PATH: in
    *:"$directory":* | *:"$directory"/:*) ;;
    *) printf 'That directory is not on PATH. Add it, or run kindred by its full path.\n' >&2 ;;
  esac
}

{ main "$@"; }
