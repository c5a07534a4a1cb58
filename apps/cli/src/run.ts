import { CommanderError } from "@commander-js/extra-typings";
import { extendWithAddons } from "./addons/extend.ts";
import { normalize } from "./arguments/normalize.ts";
import type { Host } from "./host.ts";
import { Interrupt } from "./interrupt.ts";
import { buildProgram } from "./program.ts";
import { usageError } from "./usage-error.ts";

/** Runs one command line, and resolves with the exit status. */
export async function run(host: Host): Promise<number> {
  const { program, cli, reporter } = buildProgram(host);
  const isCompleting = host.args[0] === "complete";
  await extendWithAddons(program, cli, host.args.slice(isCompleting ? 2 : 0));
  if (isCompleting) {
    const { complete } = await import("./arguments/complete.ts");
    await complete(program, cli, host.args.slice(2));
    return 0;
  }

  const onAbort = (): void => cli.info("Interrupted: cleaning up. Interrupt again to give up.");
  host.signal.addEventListener("abort", onAbort);
  const line = normalize(program, host.args);
  try {
    await program.parseAsync(line.args, { from: "user" });
    return cli.exitStatus;
  } catch (error) {
    const reason: unknown = host.signal.reason;
    const failure = error instanceof CommanderError ? await usageError(error, line) : error;
    if (failure === undefined) return 0;
    reporter.error(reason ?? failure);
    return reason instanceof Interrupt ? reason.exitCode : 1;
  } finally {
    host.signal.removeEventListener("abort", onAbort);
    reporter.close();
  }
}
