# shellcheck shell=bash
# A run is one call of scripts/lab. It keeps all that it writes in $LAB_RUN and locks that directory,
# so a directory that nobody locks belongs to a run that was killed.

begin_run() {
  local unlocked
  unlocked=$(mktemp -d "$LAB_CACHE/runs/.XXXXXXXX")
  exec 9<"$unlocked"
  flock 9
  export LAB_RUN=$LAB_CACHE/runs/${unlocked##*/.}
  mv -T "$unlocked" "$LAB_RUN"
  trap end_run EXIT
  trap 'exit 129' HUP
  trap 'exit 130' INT
  trap 'exit 143' TERM
}

end_run() {
  trap '' HUP INT TERM
  if [[ ${supervised:-} ]]; then
    kill -KILL "$supervised" 2>/dev/null || true
    wait "$supervised" 2>/dev/null || true
  fi
  remove_run "$LAB_RUN"
}

sweep_runs() {
  local run
  for run in "$LAB_CACHE"/runs/*; do
    (exec 8<"$run" && flock --nonblock 8 && remove_run "$run") 2>/dev/null || true
  done
}

# Runs a command that dies with this script, even on SIGKILL. It runs in the background because bash
# holds back traps during a foreground command; `<&0` and `env` undo what `&` does to stdin and signals.
supervise() {
  local status=0
  env --default-signal=INT,QUIT setpriv --pdeathsig KILL "$@" <&0 9<&- &
  supervised=$!
  wait "$supervised" || status=$?
  supervised=
  return "$status"
}

remove_run() {
  local run=$1 list
  while read -r list; do
    remove_cgroups "$list" || {
      say "processes of $run are still ending; a later run will remove it"
      return 0
    }
  done < <(find "$run" -maxdepth 4 -path '*/sandbox/cgroups' -print -o -path '*/sandbox/*' -prune)
  rm -rf --one-file-system "$run"
}

# The kernel refuses to remove a cgroup until its processes are gone, so this also waits for them.
remove_cgroups() {
  local list=$1 deadline=$((SECONDS + 30)) groups group
  mapfile -t groups <"$list"
  for group in "${groups[@]}"; do
    until [[ ! -d $group ]] || find "$group" -depth -type d -delete 2>/dev/null; do
      ((SECONDS < deadline)) || return 1
      thaw "$list"
      sleep 0.1
    done
  done
}

# On cgroup v1 not even SIGKILL ends a paused container.
thaw() {
  local freezer
  freezer=$(grep /freezer/ "$1") || return 0
  find "$freezer" -name freezer.state -exec tee {} + <<<THAWED &>/dev/null || true
}
