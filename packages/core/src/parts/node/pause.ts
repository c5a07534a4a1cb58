import { PassThrough } from "node:stream";
import { KindredError } from "../../base/errors.ts";
import type { Node } from "../../contract/cluster.ts";
import type { CommandResult } from "../../contract/provider/index.ts";

const HEARTBEAT_MS = 2000;
const BUSY = 75;

// Stops the kubelet, containerd and every pod, and lets them go on when it exits, which it does when its
// input ends or falls silent. So the node recovers by itself even if the caller is killed. Signals are used
// because they work alike on both cgroup versions, and leave a paused node killable.
const HOLD = String.raw`
exec 9>/run/kindred-pause.lock
flock --nonblock 9 || exit ${BUSY}
held=()
trap 'kill -CONT "${"$"}{!held[@]}" 2>/dev/null' EXIT
trap 'exit 1' HUP INT PIPE TERM
read -rd '' own </proc/self/cgroup
workload='kubepods|/(kubelet|containerd)\.service'
more=yes
while [[ $more ]]; do
  more=
  cd /proc
  for pid in [0-9]*; do
    groups= status=
    { read -rd '' groups <$pid/cgroup; read -r status <$pid/stat; } 2>/dev/null
    [[ $pid != 1 && ! -v held[pid] && $groups != "$own" && $groups =~ $workload && $status != *') T '* ]] || continue
    held[pid]=yes more=yes
    kill -STOP $pid 2>/dev/null
  done
done
echo paused
while read -rt 20 word; do [[ $word != resume ]] || exit 0; done
exit 1`;

/** Runs `work` while nothing writes in any of the nodes, so that what it reads is of one instant. */
export async function whilePaused<T>(nodes: readonly Node[], work: () => Promise<T>): Promise<T> {
  const holds = nodes.map(hold);
  let outcomes: PromiseSettledResult<void>[];
  let result: T;
  try {
    await Promise.all(holds.map(({ paused }) => paused));
    result = await work();
  } finally {
    outcomes = await Promise.allSettled(holds.map(({ resume }) => resume()));
  }
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  return result;
}

function hold(node: Node): { paused: Promise<unknown>; resume: () => Promise<void> } {
  const [stdin, stdout] = [new PassThrough(), new PassThrough()];
  const heartbeat = setInterval(() => stdin.write("\n"), HEARTBEAT_MS);
  stdin.on("error", () => undefined);
  // Not cancellable: it must run to its end for the caller to know that the node goes on.
  const ended = node.exec({ argv: ["bash", "-c", HOLD], stdin, stdout }).then((result) => {
    if (result.exitCode !== 0) throw notHeld(node, result);
  });
  return {
    paused: Promise.race([new Promise((resolve) => stdout.once("data", resolve)), ended]),
    resume() {
      clearInterval(heartbeat);
      stdin.end("resume\n");
      return ended;
    },
  };
}

function notHeld({ name }: Node, { exitCode, stderr }: CommandResult): KindredError {
  if (exitCode === BUSY) {
    return new KindredError("SNAPSHOT_IN_PROGRESS", `another snapshot of node "${name}" is being taken`, {
      remedy: "Try again when it has finished.",
    });
  }
  const reason = stderr.trim() || `exit status ${exitCode}`;
  return new KindredError(
    "SNAPSHOT_FAILED",
    `node "${name}" did not stay paused for the snapshot: ${reason}`,
    {
      remedy: "Take the snapshot again.",
    },
  );
}
