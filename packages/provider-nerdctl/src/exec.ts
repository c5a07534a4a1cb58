import type { Bytes, Command, CommandResult } from "@kindred/provider-kit";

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

/** nerdctl exits with 1 whatever a command's exit code, and tells that in a last line of its own. */
export function withCommandsExitCode(result: CommandResult): CommandResult {
  if (result.exitCode === 0) return result;
  const report = /time="[^"]*" level=fatal msg="exec failed with exit code (\d+)"\s*$/.exec(result.stderr);
  if (report) return { ...result, exitCode: Number(report[1]), stderr: result.stderr.slice(0, report.index) };
  const cannotRun =
    /level=fatal msg="OCI runtime exec failed.*(not found|no such file|permission denied)/.exec(
      result.stderr,
    );
  return cannotRun ? { ...result, exitCode: cannotRun[1] === "permission denied" ? 126 : 127 } : result;
}
