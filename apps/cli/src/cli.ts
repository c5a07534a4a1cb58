import type { Command, CommandUnknownOpts } from "@commander-js/extra-typings";
import type { Addon } from "@kindred/core";
import type { Cli, GlobalOptions } from "./context.ts";
import type { Host } from "./host.ts";
import type { Reporter } from "./output/reporter.ts";
import { formatTable } from "./output/table.ts";

const GROUPS: Readonly<Record<string, string>> = {
  build: "Build a node image",
  config: "Inspect configs",
  create: "Create a cluster, or something that belongs to one",
  delete: "Delete clusters, and things that belong to them",
  export: "Write a cluster's kubeconfig or logs to files",
  get: "List clusters and what belongs to them, or print a config",
  install: "Install a plugin, or kindred under the name kind",
  load: "Load images into nodes",
  rewind: "Put a running cluster back to a checkpoint",
  start: "Start a stopped cluster or node",
  stop: "Stop a cluster or a node, and keep its state",
  update: "Change a running cluster, and keep its data",
  upgrade: "Take a running cluster to a later Kubernetes",
};

interface Parts {
  readonly host: Host;
  readonly program: CommandUnknownOpts;
  readonly reporter: Reporter;
  readonly globals: () => GlobalOptions;
}

export function createCli({ host, program, reporter, globals }: Parts): Cli {
  let addons: Promise<Addon[]> | undefined;
  const cli: Cli = {
    addons: (onEvent = reporter.onEvent) =>
      (addons ??= import("./addons/plugins.ts").then(({ discoverAddons, pluginOptions }) =>
        discoverAddons({ ...pluginOptions(host), onEvent }),
      )),
    extensions: {},
    exitStatus: 0,
    command: (path) => path.split(" ").reduce(subcommand, program) as Command,
    kindred: async (needs = {}) => (await import("./library.ts")).openLibrary(cli, needs),
    cluster: async (name, needs) => (await cli.kindred(needs)).cluster(name),
    call: { signal: host.signal, onEvent: reporter.onEvent },
    host,
    globals,
    print: (line) => reporter.aside(() => host.stdout.write(`${line}\n`)),
    printJson: (value) => cli.print(JSON.stringify(value, undefined, 2)),
    printTable: (rows) => cli.print(formatTable(rows)),
    info: (message) => reporter.onEvent({ type: "info", message }),
    warn: (message, remedy) => reporter.onEvent({ type: "warning", message, remedy }),
  };
  return cli;
}

function subcommand(parent: CommandUnknownOpts, name: string): CommandUnknownOpts {
  const existing = parent.commands.find((command) => command.name() === name);
  if (existing) return existing;
  const command = parent.command(name).helpCommand(false);
  return parent.parent ? command : command.description(GROUPS[name] ?? "");
}
