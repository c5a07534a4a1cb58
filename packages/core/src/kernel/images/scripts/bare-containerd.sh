#!/bin/bash
# Functions for a script that runs containerd without its Kubernetes plugins, in a container that has no init.
export CONTAINERD_NAMESPACE=k8s.io CONTAINERD_SUPPRESS_DEPRECATION_WARNINGS=1
containerd_pids=()
trap stop_containerds EXIT

# start_containerd ROOT STATE: serves that folder at STATE/containerd.sock.
start_containerd() {
  local config=$2/bare.toml socket=$2/containerd.sock
  mkdir -p "$2"
  echo 'version = 2
disabled_plugins = ["io.containerd.grpc.v1.cri", "io.containerd.cri.v1.images", "io.containerd.cri.v1.runtime",
  "io.containerd.nri.v1.nri"]' >"$config"
  containerd --config "$config" --root "$1" --state "$2" --address "$socket" </dev/null &>"$2/log" &
  containerd_pids+=($!)
  until [[ -S $socket ]] && ctr --address "$socket" version &>/dev/null; do
    kill -0 $! 2>/dev/null || { tail -n 5 "$2/log" >&2 && exit 1; }
    sleep 0.05
  done
}

# collect CTR: waits for a garbage collection. Only that deletes a removed snapshot's folder.
collect() {
  "$1" leases delete --sync "$("$1" leases create)" >/dev/null
}

stop_containerds() {
  local pid
  for pid in "${containerd_pids[@]}"; do
    if kill "$pid" 2>/dev/null; then wait "$pid" || true; fi
  done
  containerd_pids=()
}
