# shellcheck shell=bash
# What the lab needs from the machine.

check_choice_of_host() {
  case $LAB_HOST in
    native | windows) ;;
    desktop | lima) unshare --map-root-user true || die "LAB_HOST=$LAB_HOST needs a machine that allows user namespaces" ;;
    cgroup2 | rootless) [[ ${LAB_DOCKER:-26} == 26 ]] || die "LAB_HOST=$LAB_HOST has only docker 26; unset LAB_DOCKER" ;;
    *) die "LAB_HOST must be native, cgroup2, rootless, desktop, lima or windows, not \"$LAB_HOST\"" ;;
  esac
}

# The other hosts all run in the sandbox.
is_guest() {
  [[ $LAB_HOST == cgroup2 || $LAB_HOST == rootless ]]
}

# Needed by every run.
check_host() {
  [[ $(uname -sm) == "Linux x86_64" ]] || die "needs Linux on x86-64, not $(uname -sm)"
  ((EUID == 0)) || die "needs root, to make namespaces and cgroups"
  if ! grep -qE '^[0-9]+:memory:' /proc/self/cgroup; then
    die "needs a host with cgroup v1 or the hybrid layout; on cgroup v2, use your own engine and kindest/node"
  fi
  require "install Node.js 20 or later" node npm
  require "install util-linux" unshare setpriv flock
  mkdir -p "$LAB_CACHE"/{stages,builds,runs}
  if [[ $(stat -f -c %T "$LAB_CACHE") == overlayfs ]]; then
    die "engines cannot keep their data on overlayfs, where $LAB_CACHE is; set XDG_CACHE_HOME to a real disk"
  fi
}

# Needed only to build the lab. What apt can supply is installed.
prepare_host_for_build() {
  require "the lab is built on Debian 12 or later" apt-get
  require "install Go 1.26 or later from https://go.dev/dl" go
  require "install it as https://mamba.readthedocs.io describes" micromamba
  (flock 8 && install_build_tools) 8>"$LAB_CACHE/apt.lock"
}

install_build_tools() {
  local keyring=/usr/share/keyrings/debian-archive-trixie-automatic.gpg
  if hash mmdebstrap gpg jq 2>/dev/null && [[ -e $keyring || -e ${keyring%gpg}pgp ]] &&
    [[ $(apt-get indextargets 'Origin: Debian') ]]; then
    return
  fi
  apt_install mmdebstrap gpg jq debian-archive-keyring
}

# Needed only by LAB_EXTRAS and by a guest.
prepare_host_for_c() {
  if ! hash gcc make bzip2 2>/dev/null || [[ ! -e /usr/include/dlfcn.h ]]; then
    (flock 8 && apt_install gcc libc6-dev make bzip2) 8>"$LAB_CACHE/apt.lock"
  fi
}

# Needed only by a guest.
prepare_host_for_guest() {
  prepare_host_for_build
  unshare --map-root-user true || die "LAB_HOST=$LAB_HOST needs a machine that allows user namespaces"
  prepare_host_for_c
  if ! hash flex bison bc xz 2>/dev/null || [[ ! -x /sbin/mkfs.ext4 ]]; then
    (flock 8 && apt_install flex bison bc xz-utils e2fsprogs) 8>"$LAB_CACHE/apt.lock"
  fi
}

# apt_install PACKAGE...
apt_install() {
  say "installing $*"
  {
    # A failing third-party source must not matter; if Debian's failed, the install says so.
    apt-get update || true
    DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install --yes "$@"
  } >"$LAB_CACHE/apt.log" 2>&1 || die "apt-get failed; see $LAB_CACHE/apt.log"
}

# require REMEDY PROGRAM...
require() {
  local remedy=$1 program
  shift
  for program; do
    hash "$program" 2>/dev/null || die "needs $program on PATH: $remedy"
  done
}
