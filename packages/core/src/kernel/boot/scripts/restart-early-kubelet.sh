#!/bin/bash
# Restarts a kubelet that began before its API server, as soon as that listens. Each of the kubelet's lists backs off by
# itself. If it gets its pods before the Services, it fails to start them, and waits over ten seconds to try again.
# A new API server keeps callers on the line until it can answer, so the new kubelet gets all its lists at once.
# Usage: restart-early-kubelet.sh SECONDS
seconds=$1 root=${KINDRED_ROOT:-}

is_listening() {
  # shellcheck disable=SC2016 # The inner shell expands these.
  timeout 0.5 bash -c ': <>"/dev/tcp/$0/$1"' "${host//[][]/}" "$port" 2>/dev/null
}

# A container's start that is cut short costs as much as the restart saves.
has_static_pods_running() {
  local name
  for name in etcd kube-apiserver kube-controller-manager kube-scheduler; do
    [[ ! -e $root/etc/kubernetes/manifests/$name.yaml ]] || pgrep --exact "${name:0:15}" >/dev/null || return
  done
}

restart_once_listening() {
  is_listening && return
  until is_listening && has_static_pods_running; do
    ((SECONDS < seconds)) || return
    sleep 0.1
  done
  systemctl try-restart --no-block kubelet
}

# A kubelet that has yet to call any API has no pods to bring back.
[[ -e $root/var/lib/kubelet/pki/kubelet-client-current.pem ]] || exit 0
server=$(sed -n 's|^ *server: https://||p' "$root/etc/kubernetes/kubelet.conf") && [[ $server ]] || exit 0
host=${server%:*} port=${server##*:}
restart_once_listening &
