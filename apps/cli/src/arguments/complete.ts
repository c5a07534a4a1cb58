import type { CommandUnknownOpts } from "@commander-js/extra-typings";
import type { Cli } from "../context.ts";
import { normalize, type CommandLine } from "./normalize.ts";

/** The last line of an answer tells the shell whether to offer files. */
const OFFER_FILES = ":0";
const NO_FILES = ":4";
const ENGINE_LIMIT_MS = 2000;
const PATH_PLACEHOLDER = /\b(file|archive|dir|directory|path|tar)s?\b/i;

type Candidate = readonly [value: string, description?: string];

/** Answers a completion script. The last word is the one being typed. */
export async function complete(
  program: CommandUnknownOpts,
  cli: Cli,
  words: readonly string[],
): Promise<void> {
  const last = words.at(-1) ?? "";
  const [, flag, typed = last] = /^(--?[^=]+)=(.*)$/s.exec(last) ?? [];
  const line = normalize(program, [...words.slice(0, -1), ...(flag === undefined ? [] : [flag])]);
  program.parseOptions(["--quiet", ...providerFlag(line.args)]);

  const candidates = await candidatesFor(line, typed, cli).catch(() => []);
  for (const [value, description = ""] of candidates ?? []) {
    if (value.startsWith(typed)) cli.print(`${value}\t${description}`);
  }
  cli.print(candidates ? NO_FILES : OFFER_FILES);
}

function providerFlag(args: readonly string[]): string[] {
  const at = args.indexOf("--provider");
  return at === -1 || at === args.length - 1 ? [] : args.slice(at, at + 2);
}

/** Resolves with nothing where a path is expected. */
async function candidatesFor(line: CommandLine, typed: string, cli: Cli): Promise<Candidate[] | undefined> {
  const { command, operands } = line;
  const help = command.createHelp();
  const options = [...help.visibleOptions(command), ...help.visibleGlobalOptions(command)];
  if (line.awaiting) {
    const option = options.find(({ long }) => long === line.awaiting?.long);
    if (option?.long === "--name") return clusterNames(cli);
    return PATH_PLACEHOLDER.test(option?.flags ?? "")
      ? undefined
      : (option?.argChoices ?? []).map((v) => [v]);
  }
  if (typed.startsWith("-")) return options.map(({ long, description }) => [long ?? "", description]);
  if (command.commands.length > 0) {
    return help.visibleCommands(command).map((child) => [child.name(), help.subcommandDescription(child)]);
  }
  const expected = command.registeredArguments.find(({ variadic }, at) => variadic || at === operands.length);
  if (expected?.name() === "cluster") return clusterNames(cli);
  return PATH_PLACEHOLDER.test(expected?.name() ?? "") ? undefined : [];
}

async function clusterNames(cli: Cli): Promise<Candidate[]> {
  const kindred = await cli.kindred({ addons: false });
  const clusters = await kindred.list({ signal: AbortSignal.timeout(ENGINE_LIMIT_MS) });
  return clusters.map(({ name, state }) => [name, state]);
}
