import { fullName } from "../src/arguments/normalize.ts";

const escaped = (text) => text.replace(/[*_<$~]/g, "\\$&");
const code = (text) => `\`${text}\``;
const item = (term, meaning) => `- ${code(term)}: ${escaped(meaning)}`;

/** A flag that this many commands describe in the same words is described once, above them. */
const SHARED_BY = 3;

function runnable(command) {
  // commander does not say whether a command has an action; a group has neither flags nor arguments.
  const isGroup =
    command.commands.length > 0 && command.options.length + command.registeredArguments.length === 0;
  return [...(isGroup || !command.parent ? [] : [command]), ...command.commands.flatMap(runnable)];
}

const flagsOf = (command) =>
  command.options.map((option) => ({
    name: option.long,
    line: item(option.flags, command.createHelp().optionDescription(option)),
  }));

/** Each shared flag's line, by its name. Where one name has several descriptions, the commonest is the shared one. */
function sharedFlags(commands) {
  const flags = commands.flatMap(flagsOf);
  const uses = (line) => flags.filter((flag) => flag.line === line).length;
  const shared = new Map();
  for (const { name, line } of flags) {
    if (uses(line) >= SHARED_BY && uses(line) > uses(shared.get(name))) shared.set(name, line);
  }
  return shared;
}

function section(command, shared) {
  const operands = command.usage().replace(/\[(options|command)\] ?/g, "");
  const flags = flagsOf(command);
  const isShared = ({ name, line }) => shared.get(name) === line;
  const names = flags.filter(isShared).map(({ name }) => code(name));
  const lines = [
    ...command.registeredArguments.map((argument) =>
      item(argument.name(), command.createHelp().argumentDescription(argument)),
    ),
    ...flags.filter((flag) => !isShared(flag)).map(({ line }) => line),
  ];
  return [
    `### ${code(`${fullName(command)} ${operands}`.trim())}`,
    `${escaped(command.description())}.${names.length > 0 ? ` Takes ${names.join(", ")}.` : ""}`,
    lines.join("\n"),
  ];
}

/** Every command and flag of the program, as Markdown. */
export function reference(program) {
  const commands = runnable(program);
  const shared = sharedFlags(commands);
  return [
    "## Global flags",
    flagsOf(program)
      .map(({ line }) => line)
      .join("\n"),
    "## Shared flags",
    [...shared.values()].join("\n"),
    "## Commands",
    ...commands.flatMap((command) => section(command, shared)),
  ].join("\n\n");
}
