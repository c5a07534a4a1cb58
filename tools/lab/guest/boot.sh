#!/bin/bash
# Runs a command in a guest. It is process 1 of new mount, network and PID namespaces, so the guest ends with it.
# Usage: boot.sh WORK ROOT STORE DIRECTORY COMMAND [ARG...]        as for sandbox/enter.sh
# shellcheck source-path=SCRIPTDIR/..
set -euo pipefail
source "$LAB_SOURCE/lib/say.sh"
source "$LAB_SOURCE/guest/disk.sh"
umask 022
PATH=$PATH:/usr/sbin:/sbin
work=$1 layers=$2 store=$3 directory=$4
shift 4

# The guest sees one directory of the host's. The command, its streams and its status pass through files there.
write_share() {
  local variable
  mkdir -p "$share/stdin"
  touch "$share"/{stdout,stderr}
  printf '%s\0' "$LAB_HOST" "$directory" "$@" >"$share/call"
  for variable in $(compgen -e); do
    case $variable in
      CI | TERM | NO_COLOR | KINDRED_* | E2E_* | LAB_HOST) printf '%s\0' "$variable=${!variable}" ;;
    esac
  done >"$share/environment"
}

# Numbered pieces, of which the guest removes each as it reads it. An empty one is the end.
send_stdin() {
  local piece=0 size=1
  while ((size > 0)); do
    dd bs=1M count=1 of="$share/stdin/next" status=none 2>/dev/null || true
    size=$(stat -c %s "$share/stdin/next")
    mv "$share/stdin/next" "$share/stdin/$piece"
    while [[ -e $share/stdin/$((piece - 64)) ]]; do sleep 0.2; done
    piece=$((piece + 1))
  done
}

# Each system call in the guest is a switch between two processes of the host, which is much faster on one CPU.
# Guests that run side by side each lock a CPU, for as long as there are any.
pin_to_cpu() {
  local ranges range cpu
  IFS=, read -ra ranges < <(sed -n 's/^Cpus_allowed_list:\s*//p' /proc/self/status)
  for range in "${ranges[@]}"; do
    for ((cpu = ${range%-*}; cpu <= ${range#*-}; cpu++)); do
      exec 8>"$LAB_CACHE/cpu-$cpu.lock"
      if flock --nonblock 8; then
        taskset --pid --cpu-list "$cpu" "$BASHPID" >/dev/null
        return
      fi
    done
  done
}

# The kernel runs in the guest's own Debian, whose libraries it needs, and as the checkout's owner. A user
# namespace gives that owner the ID of the guest's ordinary user, who can then write to the checkout.
run_kernel() {
  mount --bind --mkdir "$directory" "$share/checkout"
  touch root/disk
  mount --bind disk root/disk
  mount -t proc proc root/proc
  mount --rbind /dev root/dev
  # The guest's memory is a file in here.
  mount -t tmpfs -o size=100% tmpfs root/dev/shm
  pin_to_cpu
  cd root
  exec setpriv --reuid "$user" --regid "$group" --clear-groups \
    unshare --map-user=1000 --map-group=1000 --root=. \
    /usr/bin/env -i LD_PRELOAD=/usr/local/lib/preload.so /usr/local/sbin/linux \
    mem=4096M ubd0=/disk root=/dev/ubda rw hostfs=/share uml_dir=/dev/shm con=null con0=null,fd:1 \
    dummy.numdummies=0 quiet systemd.show_status=0
}

mkdir "$work"
cd "$work"
mount_root "$layers" "$directory"
write_disk "$store" disk
share=$work/root/share
mount --bind --mkdir "$(mktemp -d -p .)" "$share"
write_share "$@"
read -r user group < <(stat -c '%u %g' "$directory")
chown -R "$user:$group" "$share" disk

send_stdin <&0 &
run_kernel </dev/null &>console.log &
kernel=$!
follow=(tail --follow --bytes=+1 --sleep-interval=0.2 "--pid=$kernel")
"${follow[@]}" "$share/stdout" &
stdout=$!
"${follow[@]}" "$share/stderr" >&2 &
wait "$kernel" "$stdout" $! 2>/dev/null || true

if [[ ! -s $share/status ]]; then
  tail -n 30 console.log >&2
  die "the guest ended before the command did"
fi
exit "$(<"$share/status")"
