#!/bin/bash
# A stand-in for the official HAProxy image, with Debian's build in its layout.
# Usage: image-haproxy.sh OUT DEBIAN
# input: lib/image.sh
# input: images/haproxy
set -euo pipefail
# shellcheck source-path=SCRIPTDIR/..
source "$LAB_SOURCE/lib/image.sh"
out=$1 debian=$2/root

new_root root
add_busybox root "$debian"
add_programs root "$debian" /usr/sbin/haproxy
mkdir -p root/usr/local/{sbin,etc/haproxy}
mv root/usr/sbin/haproxy root/usr/local/sbin/
cp -r "$debian/etc/haproxy/errors" root/usr/local/etc/haproxy/
install "$LAB_SOURCE/images/haproxy/docker-entrypoint.sh" root/usr/local/bin/
echo haproxy:x:99:99::/var/lib/haproxy:/sbin/nologin >>root/etc/passwd
echo haproxy:x:99: >>root/etc/group
install -d -o 99 -g 99 root/var/lib/haproxy

write_image "$out" docker.io/library/haproxy:3.0-alpine '{
  User: "haproxy",
  WorkingDir: "/var/lib/haproxy",
  Entrypoint: ["docker-entrypoint.sh"],
  Cmd: ["haproxy", "-f", "/usr/local/etc/haproxy/haproxy.cfg"],
  StopSignal: "SIGUSR1"
}' root
