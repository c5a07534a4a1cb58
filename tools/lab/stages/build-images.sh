#!/bin/bash
# What a build of a node image asks the engine for: a stand-in for kindest/base, which is the node image without
# Kubernetes, and the images that a server tarball lacks, under their published names.
# Usage: build-images.sh OUT NAME NODE CONTROL_PLANE NETWORK STORAGE
# input: lib/image.sh
# input: lib/rename.sh
set -euo pipefail
# shellcheck source-path=SCRIPTDIR/..
source "$LAB_SOURCE/lib/image.sh"
source "$LAB_SOURCE/lib/rename.sh"
out=$1 name=$2 node=$3 control_plane=$4 network=$5 storage=$6

mkdir root
tar -xOf "$node"/*.tar --wildcards '*.tar' | tar -x -C root --numeric-owner
rm -r root/usr/bin/kube{adm,let,ctl} root/var/lib/containerd root/kind/{version,manifests}
write_image "$out" "$name" '{
  Entrypoint: ["/usr/local/bin/entrypoint", "/sbin/init"],
  Env: ["container=docker"],
  StopSignal: "SIGRTMIN+3"
}' root

ln -t "$out" "$control_plane"/*{etcd,coredns,pause}*.tar
rename_image "$network"/*kindnetd*.tar 's/:lab$/:v20260820-69b56db7/' "$out/kindnetd.tar"
rename_image "$storage"/*provisioner*.tar 's/:lab$/:v20260820-69b56db7/' "$out/provisioner.tar"
rename_image "$storage"/*helper*.tar 's/:lab$/:v20260131-7181c60a/' "$out/helper.tar"
