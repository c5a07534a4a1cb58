#!/bin/bash
# Usage: control-plane.sh etcd|api   succeeds if this node's own etcd member, or API server, can answer
#        control-plane.sh wake       has the kubelet start an API server that it has given up on for now
pki=/etc/kubernetes/pki

# ask CLIENT URL
ask() {
  curl --silent --fail --insecure --noproxy '*' --max-time 2 --cert "$1.crt" --key "$1.key" "$2"
}

case $1 in
  # Its check is a read that needs the majority. An etcd that runs elsewhere is left to the API server's own check.
  etcd) [[ ! -e /etc/kubernetes/manifests/etcd.yaml ]] || ask "$pki/etcd/healthcheck-client" https://localhost:2379/health ;;
  api) ask "$pki/apiserver-kubelet-client" https://localhost:6443/readyz ;;
  # An API server does not start without etcd, and the pause after each failure grows to five minutes.
  wake) pgrep -x kube-apiserver || systemctl restart --no-block kubelet ;;
esac
