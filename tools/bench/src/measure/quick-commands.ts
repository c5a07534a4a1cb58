import type { Session } from "../scenario.ts";
import { run, type Argv } from "./programs.ts";

export interface QuickCommand {
  readonly series: string;
  readonly argv: Argv;
  /** What its output must hold. */
  readonly prints: string;
}

/** Runs the commands in turns, and notes their times in milliseconds. */
export async function timeCommands(
  commands: readonly QuickCommand[],
  { runs, attempt }: Session,
): Promise<void> {
  // Once unmeasured, so that no sample includes reading a program from disk.
  for (const { argv } of commands) await run(argv);
  for (const { series, argv, prints } of runs.flatMap(() => commands)) {
    await attempt([series], async (note) => {
      const { stdout, seconds } = await run(argv);
      if (!stdout.includes(prints)) throw new Error(`${series} did not print "${prints}"`);
      note(series, seconds * 1000);
    });
  }
}
