#!/bin/bash
# The node image: a stand-in for kindest/node that keeps its contract.
# Usage: image-node.sh OUT NAME DEBIAN KUBERNETES CONTAINERD CRICTL PRELOAD KINDNET_MEMORY
# input: lib/image.sh
# input: node
set -euo pipefail
# shellcheck source-path=SCRIPTDIR/..
source "$LAB_SOURCE/lib/image.sh"
out=$1 name=$2 debian=$3/root kubernetes=$4 containerd=$5 crictl=$6 preload=$7 kindnet_memory=$8

cp -a "$debian" root
cp -r "$LAB_SOURCE/node/root/." root
install -t root/usr/bin "$kubernetes"/bin/{kubeadm,kubelet,kubectl}
install -t root/usr/local/bin "$containerd"/bin/{containerd,ctr,containerd-shim-runc-v2} "$crictl/bin/crictl"
install -D -t root/opt/cni/bin root/usr/lib/cni/{host-local,loopback,ptp,portmap}
cp -a "$preload/containerd" root/var/lib/
mkdir -p root/etc/{cni/net.d,kubernetes/manifests}
printf %s "$("$kubernetes/bin/kubeadm" version --output short)" >root/kind/version
[[ $kindnet_memory == limited ]] || sed -i '/^ *limits:/d' root/kind/manifests/default-cni.yaml
# ipset is in this Debian only for kube-proxy's image.
rm root/usr/sbin/ipset*

# No other CNI plugins, no settings or units that would reach the host, and no units that only cost time.
rm -rf root/usr/lib/{cni,sysctl.d} root/dev/* root/var/{cache,log}/* \
  root/etc/systemd/system/*.wants root/usr/lib/systemd/system/multi-user.target.wants/{getty*,systemd-logind*}
chroot root systemctl enable containerd kubelet undo-mount-hacks
chroot root systemctl mask systemd-binfmt.service proc-sys-fs-binfmt_misc.automount systemd-modules-load.service \
  systemd-firstboot.service systemd-journal-catalog-update.service ldconfig.service tmp.mount

write_image "$out" "$name" '{
  Entrypoint: ["/usr/local/bin/entrypoint", "/sbin/init"],
  Env: ["container=docker"],
  StopSignal: "SIGRTMIN+3"
}' root
