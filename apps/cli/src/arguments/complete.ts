import type { CommandUnknownOpts } from "@commander-js/extra-typings";
import type { Cli } from "../context.ts";
import { type Candidate, NAMES } from "./names.ts";
import { normalize, type CommandLine } from "./normalize.ts";

/** The last line of an answer tells the shell whether to offer files. */
const OFFER_FILES = ":0";
const NO_FILES = ":4";
const ENGINE_LIMIT_MS = 2000;
const PATH_PLACEHOLDER = /\b(file|archive|dir|directory|path|tar)s?\b/i;

/** Answers a completion script. The last word is the one being typed. */
export async function complete(
  program: CommandUnknownOpts,
  cli: Cli,
  words: readonly string[],
): Promise<void> {
  const last = words.at(-1) ?? "";
  const [, flag, typed = last] = /^(--?[^=]+)=(.*)$/s.exec(last) ?? [];
  const line = normalize(program, [...words.slice(0, -1), ...(flag === undefined ? [] : [flag])]);
  program.parseOptions(["--quiet", ...flagIn(line.args, "--provider")]);

  const candidates = await candidatesFor(line, typed, cli).catch(() => []);
  for (const [value, description = ""] of candidates ?? []) {
    if (value.startsWith(typed)) cli.print(`${value}\t${description}`);
  }
  cli.print(candidates ? NO_FILES : OFFER_FILES);
}

/** The flag and its value, if the line has both. */
function flagIn(args: readonly string[], flag: string): string[] {
  const at = args.indexOf(flag);
  return at === -1 || at === args.length - 1 ? [] : args.slice(at, at + 2);
}

/** Resolves with nothing where a path is expected. */
async function candidatesFor(line: CommandLine, typed: string, cli: Cli): Promise<Candidate[] | undefined> {
  const { command, operands } = line;
  const help = command.createHelp();
  const options = [...help.visibleOptions(command), ...help.visibleGlobalOptions(command)];
  if (line.awaiting) {
    const option = options.find(({ long }) => long === line.awaiting?.long);
    const named =
      option?.long === "--name"
        ? "cluster"
        : option?.long === "--provider"
          ? "provider"
          : placeholderOf(option?.flags);
    if (named in NAMES) return namesOf(named, line, cli);
    return PATH_PLACEHOLDER.test(option?.flags ?? "")
      ? undefined
      : (option?.argChoices ?? []).map((v) => [v]);
  }
  if (typed.startsWith("-")) return options.map(({ long, description }) => [long ?? "", description]);
  if (command.commands.length > 0) {
    return help.visibleCommands(command).map((child) => [child.name(), help.subcommandDescription(child)]);
  }
  const expected = command.registeredArguments.find(({ variadic }, at) => variadic || at === operands.length);
  const isNewName = command.parent?.name() === "create" && expected?.name() === command.name();
  if (expected && expected.name() in NAMES && !isNewName) return namesOf(expected.name(), line, cli);
  return PATH_PLACEHOLDER.test(expected?.name() ?? "") ? undefined : [];
}

function placeholderOf(flags = ""): string {
  return /<(\w+)>/.exec(flags)?.[1] ?? "";
}

async function namesOf(
  placeholder: string,
  { args }: CommandLine,
  cli: Cli,
): Promise<Candidate[] | undefined> {
  const [, cluster = cli.host.env.KIND_CLUSTER_NAME] = [...flagIn(args, "--name"), ...flagIn(args, "-n")];
  const kindred = await cli.kindred({ addons: false });
  const signal = AbortSignal.timeout(ENGINE_LIMIT_MS);
  return NAMES[placeholder]?.({ kindred, cluster: kindred.cluster(cluster), env: cli.host.env, signal });
}
