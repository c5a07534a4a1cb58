# shellcheck shell=bash
# A guest's disk. It is made for each call, on the host, where that takes seconds.

# mount_root LAYERS CHECKOUT: puts the guest's root filesystem together, in ./root.
mount_root() {
  local layers=$1 checkout=$2
  mkdir -p root overlay upper/etc/containers
  cp -r "$LAB_SOURCE"/sandbox/root/etc/{gitconfig,hosts,lab,resolv.conf} upper/etc/
  cp "$LAB_SOURCE/sandbox/root/etc/containers/registries.conf" upper/etc/containers/
  cp -r "$LAB_SOURCE/guest/root/." upper
  mount -t overlay -o "lowerdir=$layers,upperdir=upper,workdir=overlay" lab root

  install "$(command -v node)" root/usr/local/bin/
  ln -s "$checkout/apps/cli/bin/kindred.js" root/usr/local/bin/kindred
  ln -s "$checkout/apps/ccm/bin/kindred-ccm.js" root/usr/local/bin/kindred-ccm
  tr -d - </proc/sys/kernel/random/uuid >root/etc/machine-id
  mount -t proc proc root/proc
  chroot root bash -euo pipefail -c "$(declare -f configure_root); configure_root"
  umount root/proc
}

# Runs inside the root filesystem.
configure_root() {
  useradd --create-home --uid 1000 --shell /bin/bash user
  mkdir -p /usr/lib/modules
  # Nothing starts that the command does not ask for. Each engine starts when its socket is first used.
  rm -r /etc/systemd/{system,user}/*.wants
  systemctl --quiet enable lab.service docker.socket podman.socket
  systemctl --quiet --global enable dbus.socket podman.socket
  systemctl --quiet mask getty.target ldconfig.service modprobe@.service tmp.mount \
    systemd-{binfmt,firstboot,journal-catalog-update,pstore,sysusers}.service
}

# write_disk STORE FILE: the root filesystem, with the store's images, since a guest would take minutes to load them.
write_disk() {
  local store=$1 file=$2 engine
  for engine in docker containers; do
    mount --bind --mkdir -o ro "$store/lib/$engine" "root/var/lib/$engine"
  done
  mkfs.ext4 -q -O ^has_journal -d root "$file" 20G >/dev/null
}
