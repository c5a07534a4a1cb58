#!/bin/bash
# Stops and starts a node's own programs around a change of their files.
#   programs.sh hold                   stops the kubelet, and keeps it from starting at the next boot
#   programs.sh stop COMPONENT...      stops the kubelet, and then removes those static pods, the last named first
#   programs.sh start                  starts the kubelet, and prints the time
set -euo pipefail
# The kubelet's unit does nothing while this file is missing.
config=${KINDRED_ROOT:-}/var/lib/kubelet/config.yaml
action=$1
shift

remove_pod() {
  local pod
  for pod in $(crictl pods --quiet --namespace '^kube-system$' --label tier=control-plane --label "component=$1"); do
    # An API server ends its requests at once, but then waits long for its watchers.
    crictl ps --quiet --pod "$pod" | xargs --no-run-if-empty crictl --timeout 20s stop --timeout "$2" || true
    crictl --timeout 20s stopp "$pod"
    crictl --timeout 20s rmp --force "$pod" || true
  done >/dev/null
}

case $action in
  hold)
    systemctl stop kubelet
    [[ ! -e $config ]] || mv "$config" "$config.held"
    ;;
  stop)
    systemctl stop kubelet
    # One that a cancelled call started could still be writing files.
    pkill --exact kubeadm || true
    for ((index = $#; index > 0; index--)); do
      if [[ ${!index} == etcd ]]; then remove_pod etcd 10; else remove_pod "${!index}" 2; fi
    done
    ;;
  start)
    [[ -e $config ]] || mv "$config.held" "$config"
    rm -f "$config.held"
    systemctl daemon-reload
    # This also sets its count of restarts to zero.
    systemctl reset-failed kubelet || true
    date --utc +%FT%T.%3NZ
    systemctl start --no-block kubelet
    ;;
esac
