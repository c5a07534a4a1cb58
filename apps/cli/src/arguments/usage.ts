import type { CommanderError } from "@commander-js/extra-typings";
import { KindredError } from "@kindred/core/provider";
import manifest from "../../package.json" with { type: "json" };
import { fullName, type CommandLine } from "./normalize.ts";

/** Turns what commander threw into an error with a remedy, or into nothing if it only printed help. */
export function usageError(error: CommanderError, { command, operands }: CommandLine): Error | undefined {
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
  const absent = Object.entries(manifest.flagsOfOtherPackages).find(
    ([flag]) => error.code === "commander.unknownOption" && message.includes(`'${flag}`),
  );
  if (absent)
    return new KindredError("USAGE", `${absent[0]} needs the package ${absent[1]}`, {
      remedy: "Install it beside kindred.",
    });
  return new KindredError("USAGE", message, { remedy: suggestion ?? seeHelp });
}
