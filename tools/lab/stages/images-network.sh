#!/bin/bash
# The images of kube-proxy and of the stand-in for kindnetd, which share their packet filter tools.
# Usage: images-network.sh OUT DEBIAN KUBERNETES NETWORK_POLICIES
# input: lib/image.sh
# input: images/kindnet
# input: images/kube-proxy
set -euo pipefail
# shellcheck source-path=SCRIPTDIR/..
source "$LAB_SOURCE/lib/image.sh"
out=$1 debian=$2/root kubernetes=$3 policies=$4
extensions=/usr/lib/x86_64-linux-gnu/xtables

new_root base
add_glibc base "$debian"
add_programs base "$debian" /usr/bin/{sh,grep,ln} /usr/sbin/{xtables-{legacy,nft}-multi,nft,conntrack,ipset}
cp "$debian/etc/protocols" base/etc/
cp -a "$debian$extensions" "base$extensions"
install "$LAB_SOURCE/images/kube-proxy/iptables-wrapper" base/usr/sbin/
for name in {iptables,ip6tables}{,-save,-restore}; do
  ln -s iptables-wrapper "base/usr/sbin/$name"
done

install -D -t kube-proxy/usr/local/bin "$kubernetes/bin/kube-proxy"
version=$("$kubernetes/bin/kubeadm" version --output short)
write_image "$out" "registry.k8s.io/kube-proxy:$version" '{Cmd: ["kube-proxy"]}' base kube-proxy

new_root kindnet
add_programs kindnet "$debian" /usr/bin/{bash,curl,jq,ip,mv,sleep}
install "$LAB_SOURCE/images/kindnet/kindnetd" kindnet/bin/
install "$policies/bin/cmd" kindnet/bin/kube-network-policies
write_image "$out" docker.io/kindest/kindnetd:lab '{Cmd: ["/bin/kindnetd"]}' base kindnet
