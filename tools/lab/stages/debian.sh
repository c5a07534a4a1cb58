#!/bin/bash
# A minimal Debian trixie with the given packages, in OUT/root.
# Usage: debian.sh OUT PACKAGE...
set -euo pipefail
out=$1
shift

# shellcheck disable=SC2016 # $(REPO_URI) is apt's own placeholder
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
if [[ ! $mirror ]]; then
  echo "apt knows no Debian mirror: add one to its sources and run apt-get update" >&2
  exit 1
fi

# shellcheck disable=SC2016 # mmdebstrap gives each hook the root as $1
mmdebstrap --variant=minbase --include="$*" \
  --keyring=/usr/share/keyrings/debian-archive-keyring.gpg \
  --dpkgopt=force-unsafe-io \
  --dpkgopt='path-exclude=/usr/share/doc/*' \
  --dpkgopt='path-exclude=/usr/share/man/*' \
  --dpkgopt='path-exclude=/usr/share/locale/*' \
  --customize-hook='rm -f "$1"/etc/resolv.conf "$1"/etc/hostname' \
  trixie "$out/root" "$mirror"
