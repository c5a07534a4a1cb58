import type { CommandUnknownOpts } from "@commander-js/extra-typings";

type AnyOption = CommandUnknownOpts["options"][number];

const TRUE = ["1", "t", "T", "true", "True", "TRUE"];
const FALSE = ["0", "f", "F", "false", "False", "FALSE"];

export interface CommandLine {
  /** The deepest command that is named. */
  readonly command: CommandUnknownOpts;
  /** The positional arguments that follow its name. */
  readonly operands: readonly string[];
  /** The whole line, for commander. */
  readonly args: readonly string[];
  /** The last flag, if the line ends before its value. */
  readonly awaiting: AnyOption | undefined;
}

/**
 * Rewrites what kind's parser accepts and commander's does not: `-n=x`, `--retain=false`, a command's flags
 * before its name, and `help create cluster`.
 */
export function normalize(program: CommandUnknownOpts, args: readonly string[]): CommandLine {
  const known = commandsBelow(program).flatMap(({ options }) => options);
  const find = (flag: string): AnyOption | undefined =>
    known.find(({ long, short }) => flag === long || flag === short);
  const help = args[0] === "help";
  const queue = args.slice(help ? 1 : 0);
  const path: string[] = [];
  const operands: string[] = [];
  let rest: string[][] = help ? [["--help"]] : [];
  let command = program;
  let awaiting: AnyOption | undefined;

  for (let arg = queue.shift(); arg !== undefined; arg = queue.shift()) {
    const [, flag = arg, value] = /^(--?[^=]+)=(.*)$/s.exec(arg) ?? [];
    const option = find(flag);
    const named = operands.length === 0 && command.commands.find((child) => child.name() === arg);
    if (named) {
      path.push(arg);
      command = named;
    } else if (arg === "--") {
      operands.push(...queue);
      rest.push([arg, ...queue.splice(0)]);
    } else if (!option) {
      if (arg === "-" || !arg.startsWith("-")) operands.push(arg);
      rest.push([arg]);
    } else if (value === undefined) {
      if (option.required && queue.length === 0) awaiting = option;
      rest.push([arg, ...queue.splice(0, option.required ? 1 : 0)]);
    } else if (option.isBoolean() && [...TRUE, ...FALSE].includes(value)) {
      rest = rest.filter(([earlier = ""]) => find(earlier) !== option);
      if (TRUE.includes(value)) rest.push([flag]);
    } else {
      rest.push(option.required ? [flag, value] : [arg]);
    }
  }
  return { command, operands, args: [...path, ...rest.flat()], awaiting };
}

/** The command itself, and all its subcommands. */
export function commandsBelow(command: CommandUnknownOpts): CommandUnknownOpts[] {
  return [command, ...command.commands.flatMap(commandsBelow)];
}

/** Such as `kindred create cluster`. */
export function fullName(command: CommandUnknownOpts): string {
  return command.parent ? `${fullName(command.parent)} ${command.name()}` : command.name();
}
