#!/bin/bash
# Debian's containerd, in OUT/bin, made to look for CNI plugins where upstream's does.
# Usage: containerd-packaged.sh OUT PACKAGE
set -euo pipefail
out=$1 package=$2

install -D -t "$out/bin" "$package"/bin/{containerd,ctr,containerd-shim-runc-v2}
# kindest/node's config relies on that default. The two paths are equally long, so nothing in the program moves.
LC_ALL=C sed -i 's|/usr/lib/cni|/opt/cni/bin|g' "$out/bin/containerd"
