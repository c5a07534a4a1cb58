# shellcheck shell=bash
# Fits containerd and systemd to the engine that runs the node.

cgroup_version() {
  if [[ -f /sys/fs/cgroup/cgroup.controllers ]]; then echo v2; else echo v1; fi
}

in_user_namespace() {
  ! grep -qE '^\s*0\s+0\s+4294967295$' /proc/self/uid_map
}

check_user_namespace() {
  local controller
  in_user_namespace || return 0
  for controller in cpu memory pids; do
    grep -qsw "$controller" /sys/fs/cgroup/cgroup.controllers ||
      fail "UserNS: $controller controller needs to be delegated"
  done
  (($(ulimit -Hn) >= 64000)) || log WARN "UserNS: the hard limit on open files is under 64000"
}

configure_containerd() {
  local config=/etc/containerd/config.toml snapshotter=${KIND_EXPERIMENTAL_CONTAINERD_SNAPSHOTTER:-}
  if [[ ! $snapshotter ]]; then
    case $(stat -f -c %T /kind) in
      zfs) snapshotter=native ;;
      fuse*) snapshotter=fuse-overlayfs ;;
    esac
  fi
  if [[ $snapshotter ]]; then
    log INFO "changing snapshotter to $snapshotter"
    sed -i -E "s/^(\s*snapshotter = ).*/\1\"$snapshotter\"/" "$config"
  fi
  if in_user_namespace; then
    sed -i -E 's/^(\s*restrict_oom_score_adj = ).*/\1true/' "$config"
  fi
}

pass_proxies_to_systemd() {
  mkdir -p /etc/systemd/system.conf.d
  printf '[Manager]\nDefaultEnvironment="HTTP_PROXY=%s" "HTTPS_PROXY=%s" "NO_PROXY=%s"\n' \
    "${HTTP_PROXY:-}" "${HTTPS_PROXY:-}" "${NO_PROXY:-}" >/etc/systemd/system.conf.d/proxy-default-environment.conf
}

prepare_mounts() {
  # A read-only /sys tells systemd to leave the host's devices alone.
  mount -o remount,bind,ro /sys || in_user_namespace
  mount --make-rshared /
}
