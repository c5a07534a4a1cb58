import { Writable } from "node:stream";
import type { Bytes, Command, CommandResult, Program, RunOptions } from "@kindred/provider-kit";

/** nerdctl may close an empty input before the command has opened it, and the command then waits forever. */
export async function unlessEmpty(stdin: Command["stdin"]): Promise<Command["stdin"]> {
  if (stdin === undefined || typeof stdin === "string") return stdin === "" ? undefined : stdin;
  const chunks = stdin[Symbol.asyncIterator]();
  let first = await chunks.next();
  while (!first.done && first.value.length === 0) first = await chunks.next();
  return first.done ? undefined : resumed(first.value, chunks);
}

async function* resumed(first: Uint8Array, rest: AsyncIterator<Uint8Array>): Bytes {
  try {
    yield first;
    yield* { [Symbol.asyncIterator]: () => rest };
  } finally {
    await rest.return?.();
  }
}

const EXIT_REPORT = /time="[^"]*" level=fatal msg="exec failed with exit code (\d+)"\s*$/;

/** nerdctl exits with 1 whatever a command's exit code, and tells that in a last line of its own. This undoes both. */
export async function attemptCommand(
  cli: Program,
  args: readonly string[],
  { stderr, ...options }: RunOptions,
): Promise<CommandResult> {
  return withCommandsExitCode(
    await cli.attempt(args, { ...options, stderr: stderr && withoutExitReport(stderr) }),
  );
}

/** The report is one short write, so it ends a chunk. */
function withoutExitReport(destination: Writable): Writable {
  const filter: Writable = new Writable({
    write(chunk: Buffer, _, done) {
      // A stream that is destroyed while it is full never calls back.
      const giveUp = (): void => void filter.destroy(destination.errored ?? undefined);
      destination.once("close", giveUp);
      destination.write(chunk.subarray(0, EXIT_REPORT.exec(chunk.toString("latin1"))?.index), (error) => {
        destination.off("close", giveUp);
        done(error);
      });
    },
  });
  // A failure reaches the caller through the write that met it.
  return filter.on("error", () => undefined);
}

function withCommandsExitCode(result: CommandResult): CommandResult {
  if (result.exitCode === 0) return result;
  const report = EXIT_REPORT.exec(result.stderr);
  if (report) return { ...result, exitCode: Number(report[1]), stderr: result.stderr.slice(0, report.index) };
  const cannotRun =
    /level=fatal msg="OCI runtime exec failed.*(not found|no such file|permission denied)/.exec(
      result.stderr,
    );
  return cannotRun ? { ...result, exitCode: cannotRun[1] === "permission denied" ? 126 : 127 } : result;
}
