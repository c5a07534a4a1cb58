#!/bin/bash
# The programs of one Debian package, without its dependencies, in OUT/bin.
# Usage: debian-package.sh OUT SUITE PACKAGE SERIES        Fails if the package's version does not begin with SERIES.
# input: lib/debian.sh
set -euo pipefail
# shellcheck source-path=SCRIPTDIR/..
source "$LAB_SOURCE/lib/debian.sh"
out=$1 suite=$2 package=$3 series=$4

bootstrap_debian "$suite" root --variant=extract --include="$package" --skip=essential/unlink --skip=cleanup
archive=$(echo root/var/cache/apt/archives/"$package"_*.deb)
version=$(dpkg-deb --field "$archive" Version)
if [[ $version != "$series".* ]]; then
  echo "Debian $suite now has $package $version, and the lab expects $series: update tools/lab/variants.sh" >&2
  exit 1
fi
dpkg-deb --extract "$archive" files
find files/usr -type f -executable -not -path '*/share/*' -exec install -D -t "$out/bin" {} +
