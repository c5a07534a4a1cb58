# shellcheck shell=bash
# The build cache. A stage is a script in stages/ that fills the directory given as its first argument.
# It is keyed by its script, its arguments and the files that the script declares on "# input:" lines.
# Stages that it builds on are passed as arguments, so their keys become part of its own.

stage_key() {
  local recipe=$1 inputs
  shift
  mapfile -t inputs < <(sed -n 's/^# input: //p' "$LAB_SOURCE/$recipe")
  printf '%s\n' "${@#"$LAB_CACHE"}" "$(content_digest "$LAB_SOURCE" "$recipe" "${inputs[@]}")" | sha256sum | cut -c1-16
}

# stage NAME[:VARIANT] [ARG...]: builds the stage unless it is cached, and prints its directory.
stage() {
  local name=$1 recipe=stages/${1%%:*}.sh dir
  shift
  dir=$LAB_CACHE/stages/${name/:/-}-$(stage_key "$recipe" "$@")
  if [[ ! -d $dir ]]; then
    (flock 8 && build_stage "$name" "$dir" "$LAB_SOURCE/$recipe" "$@") 8>"$dir.lock" || return
  fi
  touch -c "$dir.lock"
  echo "$dir"
}

build_stage() {
  local name=$1 dir=$2 recipe=$3 started=$SECONDS work
  shift 3
  [[ -d $dir ]] && return
  work=$LAB_RUN/stage-${dir##*/}
  rm -rf --one-file-system "$work"
  mkdir -p "$work/out" "$work/scratch"
  say "building $name"
  if ! (cd "$work/scratch" && bash "$recipe" "$work/out" "$@") </dev/null >"$dir.log" 2>&1 8>&-; then
    tail -n 30 "$dir.log" >&2
    say "could not build $name; the full log is $dir.log"
    return 1
  fi
  mv -T "$work/out" "$dir"
  rm -rf --one-file-system "$work"
  say "built $name in $((SECONDS - started)) s"
}

# content_digest DIRECTORY PATH...
content_digest() {
  (cd "$1" && find "${@:2}" -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum) | sha256sum | cut -c1-16
}

# Marks stages as used now, and fails if one is gone.
keep_stages() {
  local dir
  for dir; do
    touch -c "$dir.lock"
    [[ -d $dir ]] || return
  done
}

# Removes stages that no run has started with for two weeks. Moving one away first makes that atomic.
prune_stages() {
  local lock
  find "$LAB_CACHE/builds" -type f -mtime +14 -delete
  find "$LAB_CACHE/stages" -maxdepth 1 -name '*.lock' -mtime +14 | while read -r lock; do
    mv -t "$LAB_RUN" "${lock%.lock}"{,.log,.lock} 2>/dev/null || true
  done
}
