import { KindredError } from "../../base/errors.ts";
import type { Node } from "../../contract/cluster.ts";
import type { CommandResult } from "../../contract/provider/index.ts";
import { whileHeld } from "./hold.ts";
import pauseScript from "./scripts/pause.sh";

/** The status with which pause.sh says that the node is paused already. */
const BUSY = 75;

/** Runs `work` while nothing writes in any of the nodes, so that what it reads is of one instant. */
export function whilePaused<T>(nodes: readonly Node[], work: () => Promise<T>): Promise<T> {
  const argv = ["bash", "-c", pauseScript];
  return whileHeld(
    nodes.map((node) => ({ node, argv, failure: (result) => notHeld(node, result) })),
    work,
  );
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
