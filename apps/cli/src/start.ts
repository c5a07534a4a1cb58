import { hasCode } from "@kindred/core/provider";
import { watchSignals } from "./interrupt.ts";
import { run } from "./run.ts";

const { stdout, stderr } = process;
// A reader that went away must not end a command halfway through its work.
stderr.on("error", () => undefined);
stdout.on("error", (error: Error) => {
  if (hasCode(error, "EPIPE")) return;
  stderr.write(`ERROR: cannot write to standard output: ${error.message}\n`);
  process.exitCode = 1;
});

const status = await run({
  launcher: process.argv[1] ?? "kindred",
  args: process.argv.slice(2),
  env: process.env,
  stdin: () => process.stdin,
  stdout,
  stderr,
  ...watchSignals(),
});
if (status !== 0) process.exitCode = status;
