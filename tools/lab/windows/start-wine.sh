# shellcheck shell=bash
# Starts Wine in the sandbox. WINEPREFIX must be set. Arguments go to wineboot.

export WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,explorer.exe,winemenubuilder.exe='

# Wine can start itself without end, so all its processes and threads share one limit.
mkdir /sys/fs/cgroup/pids/wine
echo 600 >/sys/fs/cgroup/pids/wine/pids.max
mkdir -p "$WINEPREFIX"
(
  echo "$BASHPID" >/sys/fs/cgroup/pids/wine/cgroup.procs
  /usr/lib/wine/wineserver64 --persistent
  timeout 300 /usr/lib/wine/wine64 wineboot "$@"
) </dev/null &>/var/log/wine.log || { echo "lab: Wine did not start (status $?): $(</var/log/wine.log)" >&2 && exit 1; }
