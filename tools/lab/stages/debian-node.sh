#!/bin/bash
# The Debian of a node, with the given packages, in OUT/root.
# Usage: debian-node.sh OUT SUITE PACKAGE...
# input: lib/debian.sh
set -euo pipefail
# shellcheck source-path=SCRIPTDIR/..
source "$LAB_SOURCE/lib/debian.sh"
out=$1 suite=$2
shift 2

bootstrap_debian "$suite" "$out/root" --variant=minbase --include="$*" \
  --dpkgopt=force-unsafe-io --dpkgopt=path-exclude=/usr/share/{doc,man,locale}/\*
rm -f "$out"/root/etc/{resolv.conf,hostname}
