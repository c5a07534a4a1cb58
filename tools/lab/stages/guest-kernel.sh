#!/bin/bash
# A guest's kernel, User-Mode Linux, as OUT/root/usr/local/sbin/linux. Debian's own build of it lacks the
# nftables that load balancers need.
# Usage: guest-kernel.sh OUT SOURCE_PACKAGE
# input: guest/kernel.config
set -euo pipefail
out=$1 package=$2 config=$LAB_SOURCE/guest/kernel.config

# shellcheck disable=SC2016 # $(REPO_URI) is apt's own placeholder
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
mmdebstrap --variant=extract --include="$package" --keyring=/usr/share/keyrings/debian-archive-keyring.gpg \
  trixie debian "$mirror"
# Graphics drivers are a third of the source.
tar -xf "debian/usr/src/$package.tar.xz" --exclude='*/drivers/gpu/*.[ch]'
cd "$package"

# The kubelet will not start unless /proc/cpuinfo gives a clock speed.
sed -i 's|"mode\\t\\t: skas\\n"|"cpu MHz\\t\\t: 1000.000\\n"|' arch/um/kernel/um_arch.c
grep -q 'cpu MHz' arch/um/kernel/um_arch.c

make ARCH=um KCONFIG_ALLCONFIG="$config" allnoconfig
if grep ^CONFIG_ "$config" | grep -vxFf .config; then
  echo "the kernel's configuration has dropped the settings above" >&2
  exit 1
fi
make ARCH=um --jobs="$(($(nproc) + 1))" vmlinux
install -D --strip vmlinux "$out/root/usr/local/sbin/linux"
