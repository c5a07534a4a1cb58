import { fullName } from "../src/arguments/normalize.ts";

const cell = (text) => text.replace(/[|*_<$~]/g, "\\$&");
const code = (text) => `\`${text.replaceAll("|", "\\|")}\``;

function runnable(command) {
  // commander does not say whether a command has an action; a group has neither flags nor arguments.
  const isGroup =
    command.commands.length > 0 && command.options.length + command.registeredArguments.length === 0;
  return [...(isGroup || !command.parent ? [] : [command]), ...command.commands.flatMap(runnable)];
}

function table(command) {
  const help = command.createHelp();
  const rows = [
    ...command.registeredArguments.map((argument) => [argument.name(), help.argumentDescription(argument)]),
    ...command.options.map((option) => [option.flags, help.optionDescription(option)]),
  ];
  if (rows.length === 0) return "";
  const lines = rows.map(([term, meaning]) => `| ${code(term)} | ${cell(meaning)} |`);
  return ["| Argument or flag | Meaning |", "|-|-|", ...lines].join("\n");
}

function section(command) {
  const operands = command.usage().replace(/\[(options|command)\] ?/g, "");
  return [
    `### ${code(`${fullName(command)} ${operands}`.trim())}`,
    `${cell(command.description())}.`,
    table(command),
  ];
}

/** Every command and flag of the program, as Markdown. */
export function reference(program) {
  return ["## Global flags", table(program), "## Commands", ...runnable(program).flatMap(section)].join(
    "\n\n",
  );
}
