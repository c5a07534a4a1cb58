import { PassThrough } from "node:stream";
import { KindredError } from "../../base/errors.ts";
import type { Node } from "../../contract/cluster.ts";
import type { CommandResult } from "../../contract/provider/index.ts";
import pauseScript from "./scripts/pause.sh";

const HEARTBEAT_MS = 2000;
/** The status with which pause.sh says that the node is paused already. */
const BUSY = 75;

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
  const ended = node.exec({ argv: ["bash", "-c", pauseScript], stdin, stdout }).then((result) => {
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
  const message = `node "${name}" did not stay paused for the snapshot: ${reason}`;
  return new KindredError("SNAPSHOT_FAILED", message, { remedy: "Take the snapshot again." });
}
