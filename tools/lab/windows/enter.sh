#!/bin/bash
# Runs in the sandbox, from the checkout. Makes `kindred` the packed build under Wine, and then runs a command.
# Usage: enter.sh COMMAND [ARG...]
# shellcheck source-path=SCRIPTDIR
set -euo pipefail
here=$(dirname "$(realpath "$0")")
export WINEPREFIX=/opt/windows WINEPATH='C:\nodejs;C:\docker'
drive=$WINEPREFIX/drive_c

# npm cannot make links under Wine, so the tarball is unpacked where npm would put it.
install_kindred() {
  local tarball
  tarball=$(node --input-type=module --eval \
    'console.log(await (await import("./tools/packaging/workspace.js")).packRoot("/tmp"))')
  mkdir -p "$drive/npm/node_modules/kindred"
  tar --extract --strip-components=1 --file "$tarball" --directory "$drive/npm/node_modules/kindred"
}

install_kindred &
installing=$!
source "$here/start-wine.sh" --init
wait "$installing"
ln -sf "$here"/bin/* /usr/local/bin/
# Linux's kubectl then reads the kubeconfig that kindred writes.
mkdir -p ~/.kube
ln -s ~/.kube "$drive/users/root/.kube"

# Without -t, socat ends an exec's output half a second after its input.
socat -t 600 TCP-LISTEN:2375,bind=127.0.0.1,fork,reuseaddr UNIX:/run/docker.sock &>/dev/null &
socat -t 600 TCP-LISTEN:2374,bind=127.0.0.1,fork,reuseaddr UNIX:/run/podman/podman.sock &>/dev/null &
curl --silent --fail --retry 20 --retry-connrefused http://127.0.0.1:{2375,2374}/_ping >/dev/null

if [[ -d $drive/pipes ]]; then
  WINDOWS_LIMIT=1d on-windows 'C:\pipes\pipes.exe' docker_engine 127.0.0.1:2375 podman-machine-default 127.0.0.1:2374 &>/var/log/pipes.log &
  timeout 60 bash -c 'until on-windows docker.exe version &>/dev/null; do sleep 0.2; done'
else
  export DOCKER_HOST=tcp://127.0.0.1:2375
fi
exec "$@"
