# shellcheck shell=bash
# A store is the data of all three engines, from which a sandbox starts.

# write_store OUT ROOT BASE_STORE DIRECTORY COMMAND...: keeps what a command leaves in a sandbox's engines.
write_store() {
  local out=$1
  shift
  "$LAB_SOURCE/sandbox/enter.sh" "$PWD/sandbox" "$@"
  mv sandbox/lib "$out/lib"
  rm -rf "$out"/lib/{nerdctl,docker/{network,buildkit,tmp}}
  (
    cd "$out/lib" || exit
    find . -regextype posix-extended \
      -regex '\./(docker/overlay2/[^/]+/diff|containers/storage/overlay/[^/]+/diff|containerd/[^/]+/(blobs|snapshots))' \
      -prune -o -type f -print0 >../mutable-files
  )
  # The list lets the run remove the sandbox's cgroups after this stage's scratch directory is gone.
  install -D sandbox/cgroups "$(mktemp -d -p "$LAB_RUN")/sandbox/cgroups"
}
