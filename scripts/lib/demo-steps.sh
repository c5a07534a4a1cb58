#!/usr/bin/env bash
# The demo itself. Its cluster, network and kubeconfig are its own, and are gone when it ends.
# Usage: demo-steps.sh ENGINE_CLIENT NODE_IMAGE BUSYBOX_IMAGE    (from the checkout's root)
set -euo pipefail
engine=$1 node_image=$2 busybox_image=$3

work=$(mktemp -d)
name=demo-$(printf %04x $RANDOM)
export KUBECONFIG=$work/kubeconfig KIND_CLUSTER_NAME=$name
unset KIND_EXPERIMENTAL_{PROVIDER,DOCKER_NETWORK,PODMAN_NETWORK}

kindred() { node apps/cli/bin/kindred.js "$@"; }
# Every node has a kubectl, so this machine needs none.
kubectl() { "$engine" exec "$name-control-plane" kubectl --kubeconfig=/etc/kubernetes/admin.conf "$@"; }

show() {
  printf '\n$'
  for word; do
    if [[ $word == *" "* ]]; then printf " '%s'" "$word"; else printf ' %s' "$word"; fi
  done
  echo
  "$@"
}

clean_up() {
  show kindred delete cluster || true
  "$engine" network rm "$name" >/dev/null 2>&1 || true
  rm -rf "$work"
}
trap clean_up EXIT
trap 'exit 130' INT
trap 'exit 143' TERM

cat >"$work/cluster.yaml" <<YAML
kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
---
kind: Extensions
apiVersion: kindred/v1alpha1
network: { name: $name }
YAML

show kindred get providers
show kindred create cluster --config "$work/cluster.yaml" --image "$node_image" --ready --timings
show kindred load docker-image "$busybox_image"
show kubectl get nodes
# shellcheck disable=SC2016 # the pod's shell expands it
show kubectl run hello --image "$busybox_image" --restart Never -- \
  sh -c 'echo "Hello from the pod $(hostname)" && nslookup -type=a kubernetes.default.svc.cluster.local'
if ! show kubectl wait pod/hello --for 'jsonpath={.status.phase}=Succeeded' --timeout 120s; then
  show kubectl describe pod/hello
  exit 1
fi
show kubectl logs hello
