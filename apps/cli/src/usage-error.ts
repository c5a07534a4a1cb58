import type { CommanderError } from "@commander-js/extra-typings";
import { KindredError } from "@kindred/core/provider";
import { fullName, type CommandLine } from "./arguments/normalize.ts";

/** Turns what commander threw into an error with a remedy, or into nothing if it only printed help. */
export async function usageError(
  error: CommanderError,
  { command, operands }: CommandLine,
): Promise<Error | undefined> {
  if (error.exitCode === 0) return undefined;
  if (error.code === "commander.help") {
    return command.parent ? new KindredError("USAGE", "Subcommand is required") : undefined;
  }

  const name = fullName(command);
  const extra = operands[command.registeredArguments.length];
  const [message = "", suggestion] = error.message.replace(/^error: /, "").split(/\n\((.*)\)$/s);
  const seeHelp = `Run "${name} --help" for usage.`;
  if (error.code === "commander.excessArguments" && extra !== undefined) {
    const takesName = command.commands.length === 0 && command.options.some(({ long }) => long === "--name");
    const takesTo = command.options.some(({ flags }) => flags === "--to <checkpoint>");
    const toHint = takesTo ? `To name the checkpoint, use --to ${extra}. ` : "";
    const remedy = takesName ? `${toHint}To name the cluster, use --name ${extra}.` : seeHelp;
    return new KindredError("USAGE", `unexpected argument "${extra}" for "${name}"`, { remedy });
  }
  if (error.code === "commander.unknownOption" && command.options.some(({ long }) => long === "--config")) {
    const { flag, package: needed } = (await import("./addons/built-in.ts")).CLOUD_PROVIDER;
    const remedy = "Install it beside kindred.";
    if (message.includes(`'${flag}'`))
      return new KindredError("USAGE", `${flag} needs the package ${needed}`, { remedy });
  }
  return new KindredError("USAGE", message, { remedy: suggestion ?? seeHelp });
}
