# shellcheck shell=bash disable=SC2034 # plan.sh uses the variables
# What LAB_KUBERNETES, LAB_DOCKER, LAB_EXTRAS and LAB_UPGRADE choose.
# Each Kubernetes gets what kindest/node held in its day.

: "${LAB_KUBERNETES:=1.34}" "${LAB_DOCKER:=26}" "${LAB_EXTRAS:=0}" "${LAB_UPGRADE:=0}"

case $LAB_KUBERNETES in
  1.25) kubernetes_version=1.25.3 node_debian=bookworm containerd_series=1.6 etcd_series=3.5 kindnet_memory=limited ;;
  1.29) kubernetes_version=1.29.4 node_debian=bookworm containerd_series=1.7 etcd_series=3.5 kindnet_memory=limited ;;
  1.31) kubernetes_version=1.31.4 node_debian=bookworm containerd_series=1.7 etcd_series=3.5 kindnet_memory=limited ;;
  1.34) kubernetes_version=1.34.3 node_debian=trixie containerd_series=2.3 etcd_series=3.6 kindnet_memory=limited ;;
  1.37) kubernetes_version=1.37.1 node_debian=trixie containerd_series=2.3 etcd_series=3.7 kindnet_memory=unlimited ;;
  *) die "LAB_KUBERNETES is \"$LAB_KUBERNETES\"; choose 1.25, 1.29, 1.31, 1.34 or 1.37" ;;
esac
LAB_NODE_IMAGE=lab.test/node:v$kubernetes_version

case $LAB_DOCKER in
  26 | 28) ;;
  *) die "LAB_DOCKER is \"$LAB_DOCKER\"; choose 26 or 28" ;;
esac

case $LAB_EXTRAS in
  0 | 1) ;;
  *) die "LAB_EXTRAS is \"$LAB_EXTRAS\"; choose 0 or 1" ;;
esac

# The node image that LAB_UPGRADE adds. Its etcd is the one that its kubeadm names: etcd 3.6 can refuse the members
# that Debian's older 3.5 has stored.
previous_version=1.33.4 previous_etcd=v3.5.21
case $LAB_UPGRADE in
  0) LAB_PREVIOUS_NODE_IMAGE= ;;
  1) LAB_PREVIOUS_NODE_IMAGE=lab.test/node:v$previous_version ;;
  *) die "LAB_UPGRADE is \"$LAB_UPGRADE\"; choose 0 or 1" ;;
esac
[[ $LAB_UPGRADE == 0 || $LAB_KUBERNETES == 1.34 ]] || die "LAB_UPGRADE=1 adds Kubernetes 1.33, so it needs LAB_KUBERNETES=1.34"

# Each of these prints a directory whose bin/ holds the programs.

kubernetes_stage() {
  case $LAB_KUBERNETES in
    1.37) stage kubernetes-source "$kubernetes_version" ;;
    *) stage kubernetes "$kubernetes_version" ;;
  esac
}

containerd_stage() {
  local package
  case $containerd_series in
    1.6) package=$(packaged_stage bookworm containerd 1.6) && stage containerd-packaged "$package" ;;
    1.7) package=$(packaged_stage trixie containerd 1.7) && stage containerd-packaged "$package" ;;
    2.3) stage go:containerd v2.3.4 github.com/containerd/containerd/v2/cmd/{containerd,ctr,containerd-shim-runc-v2} ;;
  esac
}

etcd_stage() {
  case $etcd_series in
    3.5) packaged_stage trixie etcd-server 3.5 ;;
    3.6) stage go:etcd v3.6.15 go.etcd.io/etcd/server/v3 ;;
    3.7) stage go:etcd v3.7.0 go.etcd.io/etcd/server/v3 ;;
  esac
}

crictl_stage() {
  case $LAB_KUBERNETES in
    1.37) stage go:crictl v1.36.0 sigs.k8s.io/cri-tools/cmd/crictl ;;
    *) stage go:crictl v1.34.0 sigs.k8s.io/cri-tools/cmd/crictl ;;
  esac
}

# packaged_stage SUITE PACKAGE SERIES
packaged_stage() {
  stage "debian-package:$2" "$@"
}
