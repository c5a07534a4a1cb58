// What a checkpoint and a rewind do in a node: to its pods' containers, and to its volumes' files.
import type { Cancel } from "../../base/cancel.ts";
import type { Node } from "../../contract/cluster.ts";
import { dataDirectory, type SavedNode } from "./store.ts";
import { PROVISIONED } from "./volumes.ts";

// A change of any kind moves a file's ctime, and no program can set it back. A path that leads through a
// link may lead anywhere, so it is left alone. The lock waits for the script of a call that was killed.
const PRELUDE = String.raw`set -euo pipefail
shopt -s nullglob dotglob
exec 9>/run/kindred-checkpoint.lock
flock 9
fingerprint() { [[ ! -e $1 ]] || { find "$1" -xdev -ignore_readdir_race -printf '%p %i %s %C@\0' || true; } | md5sum; }
is_direct() { [[ $(realpath -m -- "$1") == "$1" ]]; }
cri() { crictl --timeout 60s "$@"; }
`;

// The kubelet works on the same sandboxes and containers, so a removal may fail and is tried again. So is a
// listing, for long enough that systemd can bring back a containerd that has died.
const REMOVALS = `
remove_all() {
  local verb=$1 found tries=0
  until found=$("\${@:2}") && [[ ! $found ]]; do
    if [[ $found ]] && echo "$found" && cri "$verb" --force $(cut -d ' ' -f 1 <<<"$found") >/dev/null; then continue; fi
    ((++tries < 100)) || exit 1
    sleep 0.1
  done
}
sandboxes() {
  cri pods --output json | jq -r --arg uids "$2" --argjson listed "$1" '.items[]
    | select(.annotations["kubernetes.io/config.source"] == "api" and (.metadata.uid | inside($uids)) == $listed) | .id'
}
containers() {
  cri ps --all --output json | jq -r --arg uids "$1" '.containers[]
    | (.labels["io.kubernetes.pod.uid"] // "none") as $uid
    | select(.state != "CONTAINER_EXITED" and ($uid | inside($uids))) | .id + " " + $uid'
}
`;

const SAVE = `${PRELUDE}
saved=$1 index=0
mkdir -p "$saved/provisioned"
for path in ${PROVISIONED}/*; do : >"$saved/provisioned/\${path##*/}"; done
for path in "\${@:2}"; do
  copy=$saved/volume-$((index++))
  if [[ -e $path ]] && is_direct "$path"; then cp -aTx --reflink=auto -- "$path" "$copy"; fi
  fingerprint "$path" >"$copy.seen"
done`;

// A kubelet that still knows a UID as ended would fail the pod. It forgets in a round of housekeeping, every two
// seconds, which also removes the directories of unknown pods. That can happen just before the pod's worker has
// ended, so an empty directory is then left for the next round to remove.
const RETIRE = `${PRELUDE}${REMOVALS}
cd /var/lib/kubelet/pods
is_known() { local uid; for uid; do [[ ! -e $uid ]] || return 0; done; return 1; }
until_forgotten() {
  local looks=0
  while is_known "$@"; do
    ((looks++ % 20)) || remove_all rmp sandboxes true "$*"
    ((SECONDS < 60)) || { echo "The kubelet does not let go of a pod. Is it running?" >&2; exit 1; }
    sleep 0.05
  done
}
until_forgotten "$@"
mkdir -p "$@"
until_forgotten "$@"`;

// If a sandbox is stopped while its container starts, containerd deletes the shim's directory and leaves it running.
const END_IDLE_SHIMS = `
for pid in $(find /proc/[0-9]*/cwd -lname '/run/containerd/*/k8s.io/.* (deleted)' 2>/dev/null | cut -d / -f 3); do
  pgrep --parent "$pid" >/dev/null || kill -KILL "$pid" 2>/dev/null || true
done`;

// The kubelet is held meanwhile, or it would restart a container on files that are half copied. Containers
// are removed, not stopped, so that it starts them again with no back-off.
const SWEEP = `${PRELUDE}${REMOVALS}
saved=$1 wanted=$2 restart=$3 provisioned=$4
shift 4
trap 'pkill -CONT -x kubelet || true' EXIT
trap 'exit 1' HUP INT PIPE TERM
remove_all rmp sandboxes false "$wanted"
${END_IDLE_SHIMS}
if [[ $provisioned ]] && is_direct "$provisioned"; then
  for path in "$provisioned"/*; do
    [[ -e $saved/provisioned/\${path##*/} ]] || rm -rf --one-file-system -- "$path"
  done
fi
declare -A changed=()
for ((index = 0; $# > 0; index++)); do
  if is_direct "$1" && [[ $(fingerprint "$1") != "$(<"$saved/volume-$index.seen")" ]]; then
    changed[$index]=$1 restart+=" $2"
  fi
  shift 2
done
if [[ \${restart// /} ]]; then
  pkill -STOP -x kubelet || true
  remove_all rm containers "$restart"
fi
for index in "\${!changed[@]}"; do
  path=\${changed[$index]} copy=$saved/volume-$index
  if [[ -d $path && -d $copy ]]; then find "$path" -xdev -mindepth 1 -delete; else rm -rf --one-file-system -- "$path"; fi
  if [[ -e $copy ]]; then mkdir -p -- "\${path%/*}/" && cp -aT --reflink=auto -- "$copy" "$path"; fi
  fingerprint "$path" >"$copy.seen"
done`;

function bash(node: Node, script: string, args: readonly string[], options: Cancel): Promise<string> {
  // As input, so that an error does not quote the script. The braces have bash read all of it first.
  return node.run({ argv: ["bash", "-s", "--", ...args], stdin: `{\n${script}\n} </dev/null\n` }, options);
}

export async function saveVolumes(
  node: Node,
  { checkpoint, saved }: { readonly checkpoint: string; readonly saved: SavedNode },
  options: Cancel,
): Promise<void> {
  await bash(node, SAVE, [dataDirectory(checkpoint), ...saved.volumes.map(({ path }) => path)], options);
}

/** Ends pods that are no longer in the API, and waits until the kubelet can run them anew. */
export async function retirePods(node: Node, uids: readonly string[], options: Cancel): Promise<void> {
  await bash(node, RETIRE, uids, options);
}

export interface Sweep {
  readonly checkpoint: string;
  /** The UIDs of the pods that may run. */
  readonly wanted: readonly string[];
  /** The UIDs of pods to restart, even if their files are as they were. */
  readonly restart: readonly string[];
  readonly saved: SavedNode | undefined;
  /** Volumes that were made since are removed in any case. */
  readonly restoresFiles: boolean;
}

/** Ends unwanted pods at once, and puts the volumes' files back. Resolves with the containers that it restarted. */
export async function sweepNode(
  node: Node,
  sweep: Sweep,
  options: Cancel,
): Promise<{ id: string; uid: string }[]> {
  const { checkpoint, wanted, restart, saved, restoresFiles } = sweep;
  const volumes = saved && restoresFiles ? saved.volumes : [];
  const args = [
    ...[dataDirectory(checkpoint), wanted.join(" "), restart.join(" ")],
    saved?.ownsProvisioned ? PROVISIONED : "",
    ...volumes.flatMap(({ path, pods }) => [path, pods.join(" ")]),
  ];
  const removed = (await bash(node, SWEEP, args, options)).matchAll(/^(\w+) (\S+)$/gm);
  return [...removed].map(([, id = "", uid = ""]) => ({ id, uid }));
}
