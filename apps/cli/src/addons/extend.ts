import { type CommandUnknownOpts, InvalidArgumentError, Option } from "@commander-js/extra-typings";
import type { AddonCommand, AddonCommandOption, AddonFlag, KindredEvent } from "@kindred/core";
import { KindredError, messageOf } from "@kindred/core/provider";
import { commandsBelow, normalize } from "../arguments/normalize.ts";
import { nameOption } from "../arguments/options.ts";
import type { Cli } from "../context.ts";
import { widthOf, wrap } from "../output/wrap.ts";

/** Adds the addons' flags and commands. Loading addons takes time, so a line that cannot involve one is spared. */
export async function extendWithAddons(
  program: CommandUnknownOpts,
  cli: Cli,
  args: readonly string[],
): Promise<void> {
  const { command } = normalize(program, args);
  if (command.commands.length === 0 && !takesConfig(command)) return;

  // Whether to be quiet is known only once the line has been parsed.
  const warnings: KindredEvent[] = [];
  program.hook("preAction", () => warnings.splice(0).forEach(cli.call.onEvent));
  const configured = commandsBelow(program).filter(takesConfig);
  for (const { key, flags = [], commands = [] } of await cli.addons((event) => warnings.push(event))) {
    try {
      for (const flag of flags) for (const command of configured) addFlag(command, cli, { key, flag });
      for (const command of configured.filter(changesCluster)) addOffFlag(command, cli, { key, flags });
      for (const command of commands) addCommand(cli, command);
    } catch (error) {
      const message = `the addon "${key}" cannot extend the command line: ${messageOf(error).split("\n")[0] ?? ""}`;
      warnings.push({ type: "warning", message, remedy: "Upgrade or uninstall its package." });
    }
  }
}

function takesConfig({ options }: CommandUnknownOpts): boolean {
  return options.some(({ long }) => long === "--config");
}

function changesCluster({ parent }: CommandUnknownOpts): boolean {
  return parent?.name() === "update";
}

/** It is named after the addon's first flag or, if there is none, after its key. */
function addOffFlag(
  command: CommandUnknownOpts,
  cli: Cli,
  { key, flags: [first] }: { readonly key: string; readonly flags: readonly AddonFlag[] },
): void {
  const name = /--([\w-]+)/.exec(first?.usage ?? "")?.[1] ?? key.replaceAll(/[A-Z]/g, "-$&").toLowerCase();
  const option = new Option(`--no-${name}`, `turn off ${key}, and remove what it made`);
  command.addOption(option).on(`option:${option.name()}`, () => (cli.extensions[key] = false));
}

function addFlag(
  command: CommandUnknownOpts,
  cli: Cli,
  { key, flag }: { readonly key: string; readonly flag: AddonFlag },
): void {
  const option = new Option(flag.usage, flag.description);
  command.addOption(option).on(`option:${option.name()}`, (value: string | null | undefined) => {
    try {
      cli.extensions[key] = flag.settings(value ?? undefined);
    } catch (error) {
      throw new KindredError("USAGE", `option '${flag.usage}' argument '${value ?? ""}' is invalid.`, {
        remedy: messageOf(error),
      });
    }
  });
}

function addCommand(cli: Cli, definition: AddonCommand): void {
  const command: CommandUnknownOpts = cli.command(definition.path);
  if (command.description() !== "") throw new Error(`there is already a command "${definition.path}"`);
  command.description(definition.description);
  if (command.parent?.description() === "") command.parent.description(definition.description);
  for (const { usage, description } of definition.arguments ?? []) command.argument(usage, description);
  if (definition.takesCluster) command.addOption(nameOption());
  for (const option of definition.options ?? []) command.addOption(optionOf(option));
  command.action(async () => {
    const options = command.opts();
    await definition.run({
      arguments: command.args,
      options,
      cluster: await cli.cluster(definition.takesCluster ? (options.name as string | undefined) : undefined),
      env: cli.host.env,
      signal: cli.call.signal,
      emit: cli.call.onEvent,
      print: (line) => cli.print(line),
      printText: (text) => cli.print(wrap(text, widthOf(cli.host.stdout))),
    });
  });
}

function optionOf(definition: AddonCommandOption): Option {
  const option: Option = new Option(definition.usage, definition.description);
  option.makeOptionMandatory(definition.required ?? false);
  if (definition.default !== undefined) option.default(definition.default);
  if (definition.choices) option.choices(definition.choices);
  if (!definition.parse) return option;
  option.argParser((text, earlier) => {
    try {
      return definition.parse?.(text, earlier);
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error));
    }
  });
  return option;
}
