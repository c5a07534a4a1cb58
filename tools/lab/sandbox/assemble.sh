#!/bin/bash
# Puts the sandbox's root filesystem together and moves into it. Takes the arguments of enter.sh.
set -euo pipefail
work=$1 layers=$2 store=$3 directory=$4
shift 4

# Image layers never change, so hard links serve; the engines' small databases get real copies.
clone_store() {
  local engine clones=()
  for engine in docker containerd containers; do
    cp -al "$store/lib/$engine" "$work/lib/" &
    clones+=($!)
  done
  for clone in "${clones[@]}"; do wait "$clone"; done
  (cd "$store/lib" && xargs -0 cp -a --remove-destination --parents -t "$work/lib" <../mutable-files)
}

bind() {
  mount --bind --mkdir "$@"
}

mount_kernel_filesystems() {
  local controllers
  mount -t proc proc proc
  mount -t sysfs sysfs sys
  mount --rbind /dev dev
  # podman keeps its locks in /dev/shm, so sandboxes must not share it.
  mount -t tmpfs tmpfs dev/shm
  mount -t tmpfs -o mode=755 tmpfs run
  mount -t tmpfs -o mode=755 tmpfs sys/fs/cgroup
  while IFS=: read -r _ controllers _; do
    case $controllers in
      "") mount --mkdir -t cgroup2 cgroup2 sys/fs/cgroup/unified ;;
      name=*) mount --mkdir -t cgroup -o "none,$controllers" cgroup "sys/fs/cgroup/${controllers#name=}" ;;
      *) mount --mkdir -t cgroup -o "$controllers" cgroup "sys/fs/cgroup/$controllers" ;;
    esac
  done </proc/self/cgroup
}

# Shares a program of the host, read-only, together with its npm package if it is part of one.
share_program() {
  local name=$1 path package
  path=$(command -v "$name") || return 0
  path=$(realpath "$path")
  if [[ $path =~ ^.*/node_modules/(@[^/]+/)?[^/]+ ]]; then
    package=${BASH_REMATCH[0]}
    bind -o ro "$package" "opt/host/$name"
    ln -s "/opt/host/$name${path#"$package"}" "usr/local/bin/$name"
  else
    touch "usr/local/bin/$name"
    bind -o ro "$path" "usr/local/bin/$name"
  fi
}

mkdir -p "$work"/{root,upper,overlay,home,lib}
mkdir -m 1777 "$work/tmp"
[[ -z $store ]] || clone_store
cp -r "$LAB_SOURCE/sandbox/root/." "$work/upper"
mount -t overlay -o "lowerdir=$layers,upperdir=$work/upper,workdir=$work/overlay" lab "$work/root"
cd "$work/root"
mount_kernel_filesystems

# Overlays cannot write to an overlay, so the engines' data lies directly on the disk.
for engine in docker containerd containers nerdctl; do
  mkdir -p "$work/lib/$engine"
  bind "$work/lib/$engine" "var/lib/$engine"
done
bind "$work/home" root
bind "$work/tmp" tmp
bind "$directory" ".$directory"
for program in node npm npx pnpm; do share_program "$program"; done
ln -s "$directory/apps/cli/bin/kindred.js" usr/local/bin/kindred
ln -s "$directory/apps/ccm/bin/kindred-ccm.js" usr/local/bin/kindred-ccm
mkdir -p usr/lib/modules .host

environment=(PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin HOME=/root USER=root LANG=C.UTF-8)
for variable in $(compgen -e); do
  case $variable in
    CI | TERM | NO_COLOR | KINDRED_* | E2E_*) environment+=("$variable=${!variable}") ;;
  esac
done

# pivot_root, not chroot: `docker exec` enters the mount namespace at its real root.
PATH=$PATH:/usr/sbin:/sbin pivot_root . .host
cd "$directory"
exec /usr/bin/env -i "${environment[@]}" /usr/local/sbin/lab-init "$@"
