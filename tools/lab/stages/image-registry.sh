#!/bin/bash
# A stand-in for the official registry image, with Debian's build in its layout.
# Usage: image-registry.sh OUT DEBIAN
# input: lib/image.sh
# input: images/registry
set -euo pipefail
# shellcheck source-path=SCRIPTDIR/..
source "$LAB_SOURCE/lib/image.sh"
out=$1 debian=$2/root

new_root root
add_busybox root "$debian"
add_programs root "$debian" /usr/bin/docker-registry
mv root/bin/docker-registry root/bin/registry
install "$LAB_SOURCE/images/registry/entrypoint.sh" root/
install -D -m 644 -t root/etc/docker/registry "$LAB_SOURCE/images/registry/config.yml"
mkdir -p root/var/lib/registry

write_image "$out" docker.io/library/registry:2 '{
  Entrypoint: ["/entrypoint.sh"],
  Cmd: ["/etc/docker/registry/config.yml"],
  Volumes: {"/var/lib/registry": {}},
  ExposedPorts: {"5000/tcp": {}}
}' root
