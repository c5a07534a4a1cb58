// A named pipe cannot be half closed. Engines serve theirs with go-winio, which takes an empty message for the end of
// one direction. Node.js can send such a message but does not see one, and cannot wait until a pipe has been read.
// All that it sees of the end of an output is that the server closes the pipe, once both directions have ended.
import { once } from "node:events";
import { Socket } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import type { Cancel } from "@kindred/core/provider";
import { untilAborted } from "../cancellation.ts";

const LONGEST_PAUSE_MS = 250;
const EXIT_POLL = { intervalMs: 500, quietPolls: 6 };

class Pipe extends Socket {
  /** Some versions of libuv freeze if a pipe starts to read again within its read callback (libuv issue 4738). */
  override _read(size: number): void {
    setImmediate(() => this.destroyed || super._read(size));
  }

  /** Node.js ends a connection before it closes it. On a pipe that only holds a thread until the server has read all. */
  override _final(done: () => void): void {
    done();
  }
}

/**
 * Gives a function that connects to the pipe. Its callers take turns, since the server offers one connection at a
 * time, and libuv starts a thread for each client that finds none.
 */
export function pipeConnector(path: string): (options: Cancel) => Promise<Socket> {
  let lastTurn: Promise<unknown> = Promise.resolve();
  return ({ signal }) => {
    const turn = lastTurn.then(async () => {
      signal?.throwIfAborted();
      const pipe = new Pipe().connect(path);
      try {
        await once(pipe, "connect", { signal });
        return pipe;
      } catch (error) {
        pipe.destroy();
        throw error;
      }
    });
    lastTurn = turn.catch(() => undefined);
    return untilAborted(turn, signal);
  };
}

/** The open pipe keeps the process alive, so these timers need not. */
const pause = (ms: number): Promise<void> => delay(ms, undefined, { ref: false });

/** Ends a command's input. That is needed even if it takes none. */
export async function endPipeInput(pipe: Socket): Promise<void> {
  // An empty message is lost if the server reads it together with the data before it. Further ones do no harm.
  for (let ms = 2; !pipe.destroyed; ms = Math.min(2 * ms, LONGEST_PAUSE_MS)) {
    await new Promise((resolve) => pipe.write(Buffer.alloc(0), resolve));
    await pause(ms);
  }
}

/** Sees that the pipe closes if a command exits before the end of its input. */
export async function closePipeAfterExit(pipe: Socket, hasExited: () => Promise<boolean>): Promise<void> {
  async function isOpenAndExited(): Promise<boolean> {
    await pause(EXIT_POLL.intervalMs);
    return !pipe.destroyed && (await hasExited());
  }
  while (!(await isOpenAndExited())) if (pipe.destroyed) return;
  void endPipeInput(pipe);

  // Behind input that nothing reads, the end never reaches the server. The output is then over when it stays quiet
  // while the engine answers other calls.
  for (let quietPolls = 0; quietPolls < EXIT_POLL.quietPolls && !pipe.destroyed;) {
    const { bytesRead } = pipe;
    const isQuiet = !pipe.isPaused() && (await isOpenAndExited()) && pipe.bytesRead === bytesRead;
    quietPolls = isQuiet ? quietPolls + 1 : 0;
    if (pipe.isPaused()) await pause(EXIT_POLL.intervalMs);
  }
  pipe.destroy();
}
