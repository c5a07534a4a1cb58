#!/bin/bash
# The layer of the sandbox's root filesystem that says which variant of the lab this is.
# Usage: variant.sh OUT KUBERNETES DOCKER NODE_IMAGE PREVIOUS_NODE_IMAGE        The last may be empty.
set -euo pipefail
out=$1 kubernetes=$2 docker=$3 image=$4 previous=$5

mkdir -p "$out/root/etc/lab"
cd "$out/root/etc/lab"
printf '%s\n' "LAB_KUBERNETES=$kubernetes" "LAB_DOCKER=$docker" "LAB_NODE_IMAGE=$image" >variant
[[ -z $previous ]] || echo "LAB_PREVIOUS_NODE_IMAGE=$previous" >>variant
cat >kind.yaml <<YAML
kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
# Without this, no pod starts on a host that lacks CAP_SYS_RESOURCE.
containerdConfigPatches:
  - |
    [plugins."io.containerd.grpc.v1.cri"]
      restrict_oom_score_adj = true
nodes:
  - role: control-plane
    image: $image
YAML
# From 1.35 the kubelet refuses cgroup v1 unless it is told otherwise, and kind does not tell it.
((${kubernetes#*.} < 35)) || cat >>kind.yaml <<YAML
kubeadmConfigPatches:
  - |
    kind: KubeletConfiguration
    failCgroupV1: false
YAML
