# shellcheck shell=bash
# The lab's own messages. They go to stderr, because stdout belongs to the command.

say() {
  echo "lab: $*" >&2
}

die() {
  say "$@"
  exit 1
}
