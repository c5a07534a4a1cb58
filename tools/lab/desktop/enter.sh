#!/bin/bash
# Runs a command on the stand-in for a Mac. The sandbox plays the engines' virtual machine, and the user's computer
# is a set of new namespaces in it, with no route to any container.
# Usage, inside the sandbox: enter.sh desktop|lima COMMAND [ARG...]
set -euo pipefail
here=$(dirname "$0")
export LAB_HOST=$1 HOME=/Users/me USER=me
shift
docker_socket=$HOME/.docker/run/docker.sock
podman_socket=$HOME/.local/share/containers/podman/machine/podman.sock

# The default route leads nowhere, so container addresses time out, as they do behind a home router.
ip netns add laptop
ip -netns laptop -batch - <<END
link set lo up
link add en0 type veth peer name router
link set router up
link set en0 up
address add 198.51.100.20/24 dev en0
neighbour add 198.51.100.1 lladdr 02:00:00:00:00:01 dev en0
route add default via 198.51.100.1
END

mkdir -p "${docker_socket%/*}" "${podman_socket%/*}" "$HOME/.config/containers"
setsid --fork node "$here/forwarder.js" "$LAB_HOST" "$docker_socket" "$podman_socket" </dev/null &>/var/log/forwarder.log

docker context create desktop --docker "host=unix://$docker_socket" &>/dev/null
docker context use desktop &>/dev/null
cat >"$HOME/.config/containers/containers.conf" <<END
[engine]
remote = true
active_service = "machine"

[engine.service_destinations.machine]
uri = "unix://$podman_socket"
END

deadline=$((SECONDS + 60))
until [[ -S $docker_socket && -S $podman_socket ]]; do
  if ((SECONDS > deadline)); then
    cat /var/log/forwarder.log >&2
    echo "lab: the forwarder did not start" >&2
    exit 1
  fi
  sleep 0.05
done
exec nsenter --net=/run/netns/laptop unshare --mount --uts "$here/laptop.sh" "$@"
