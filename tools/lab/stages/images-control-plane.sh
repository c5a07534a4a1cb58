#!/bin/bash
# The control plane's images, under the names that kubeadm asks for.
# Usage: images-control-plane.sh OUT DEBIAN KUBERNETES ETCD COREDNS
# input: lib/image.sh
set -euo pipefail
# shellcheck source-path=SCRIPTDIR/..
source "$LAB_SOURCE/lib/image.sh"
out=$1 debian=$2/root kubernetes=$3 etcd=$4 coredns=$5

version=$("$kubernetes/bin/kubeadm" version --output short)
names=$("$kubernetes/bin/kubeadm" config images list --kubernetes-version "$version")
image_name() {
  grep "/$1:" <<<"$names"
}

new_root base
add_glibc base "$debian"

for component in kube-apiserver kube-controller-manager kube-scheduler; do
  install -D -t "$component/usr/local/bin" "$kubernetes/bin/$component"
  write_image "$out" "$(image_name "$component")" "{Cmd: [\"$component\"]}" base "$component"
done

# Go names the program after its module.
[[ -f $etcd/bin/etcd ]] && program=etcd || program=server
install -D "$etcd/bin/$program" etcd/usr/local/bin/etcd
write_image "$out" "$(image_name etcd)" '{Cmd: ["etcd"]}' base etcd

install -D -t coredns "$coredns/bin/coredns"
write_image "$out" "$(image_name coredns)" '{Entrypoint: ["/coredns"]}' base coredns

# The name is the sandbox image of the node's containerd, which differs from kubeadm's.
install -D "$debian/usr/bin/catatonit" pause/pause
write_image "$out" registry.k8s.io/pause:3.10 '{Entrypoint: ["/pause", "-P"], User: "65535:65535"}' pause
