// A named pipe cannot be half closed. Engines serve theirs with go-winio, which takes an empty message for the end of
// one direction. Node.js can send such a message but does not see one, and cannot wait until a pipe has been read.
import type { Socket } from "node:net";
import { setTimeout as delay } from "node:timers/promises";

const LONGEST_PAUSE_MS = 250;
const EXIT_POLL_MS = 500;

/**
 * Ends a command's input on a named pipe, once `written` resolves or else once the command has exited. That is needed
 * even if it takes no input: the server closes the pipe only when both directions have ended, and that close is all
 * that Node.js sees of the end of the output.
 */
export async function endPipeInput(
  pipe: Socket,
  written: Promise<void>,
  hasExited: () => Promise<boolean>,
): Promise<void> {
  const isWritten = written.then(() => true);
  // The open pipe keeps the process alive, so these timers need not.
  const pause = (ms: number): Promise<false> => delay(ms, false, { ref: false });
  while (!(await Promise.race([isWritten, pause(EXIT_POLL_MS)]))) {
    if (pipe.destroyed || (await hasExited())) break;
  }
  // An empty message is lost if the server reads it together with the data before it. Further ones do no harm.
  for (let ms = 2; !pipe.destroyed; ms = Math.min(2 * ms, LONGEST_PAUSE_MS)) {
    await new Promise((resolve) => pipe.write(Buffer.alloc(0), resolve));
    await pause(ms);
  }
}
