// A script that holds something in a node for as long as its caller lives. It prints one line once it holds, and lets
// go when it reads `resume`, or when its input ends or falls silent.
import { PassThrough } from "node:stream";
import type { Node } from "../../contract/cluster.ts";
import type { CommandResult } from "../../contract/provider/index.ts";

const HEARTBEAT_MS = 2000;

export interface Hold {
  readonly node: Pick<Node, "exec">;
  readonly argv: readonly string[];
  /** What the script reads first. */
  readonly input?: string;
  /** The error for a script that did not hold, or let go too early. */
  failure(result: CommandResult): Error;
}

/** Runs `work` while all the scripts hold. It is given the line that each has printed. */
export async function whileHeld<T>(
  holds: readonly Hold[],
  work: (lines: string[]) => Promise<T>,
): Promise<T> {
  const started = holds.map(start);
  let outcomes: PromiseSettledResult<void>[];
  let result: T;
  try {
    result = await work(await Promise.all(started.map(({ line }) => line)));
  } finally {
    outcomes = await Promise.allSettled(started.map(({ release }) => release()));
  }
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  return result;
}

function start(hold: Hold): { line: Promise<string>; release: () => Promise<void> } {
  const [stdin, stdout] = [new PassThrough(), new PassThrough({ encoding: "utf8" })];
  const heartbeat = setInterval(() => stdin.write("\n"), HEARTBEAT_MS);
  stdin.on("error", () => undefined);
  if (hold.input !== undefined) stdin.write(hold.input);
  // Not cancellable: it must run to its end for the caller to know that the node goes on.
  const ended = hold.node.exec({ argv: hold.argv, stdin, stdout }).then((result) => {
    if (result.exitCode !== 0) throw hold.failure(result);
  });
  let text = "";
  const printed = new Promise((resolve) => {
    stdout.on("data", (chunk: string) => {
      text += chunk;
      if (chunk.includes("\n")) resolve(undefined);
    });
  });
  return {
    line: Promise.race([printed, ended]).then(() => text.trimEnd()),
    release() {
      clearInterval(heartbeat);
      stdin.end("resume\n");
      return ended;
    },
  };
}
