#!/bin/bash
# Renews a control plane's certificates, and restarts the components, since they read most of them only as they start.
set -euo pipefail
# Its output is held back, so that the work goes on if the caller dies.
said=$(kubeadm certs renew all --config /kind/kubeadm.conf 2>&1) || { echo "$said" >&2 && exit 1; }
systemctl start containerd
# kwok is among them, since as a static pod it uses admin.conf. One that has just exited by itself cannot be stopped.
crictl ps --quiet --label io.kubernetes.pod.namespace=kube-system \
  --name '^(etcd|kube-apiserver|kube-controller-manager|kube-scheduler|kwok-controller)$' |
  xargs -r -n 1 -P 0 crictl stop --timeout 1 >/dev/null 2>&1 || true
# A new kubelet does not wait out the back-off of components that failed with the old certificates.
systemctl restart kubelet
