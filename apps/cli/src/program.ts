import { Command, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { parseCount } from "./arguments/values.ts";
import { createCli } from "./cli.ts";
import { registerBuild } from "./commands/build.ts";
import { registerCheckpoints } from "./commands/checkpoints.ts";
import { registerCompletion } from "./commands/completion.ts";
import { registerConfig } from "./commands/config.ts";
import { registerCreate } from "./commands/create.ts";
import { registerDelete } from "./commands/delete.ts";
import { registerDoctor } from "./commands/doctor.ts";
import { registerExport } from "./commands/export.ts";
import { registerGet } from "./commands/get.ts";
import { registerImageCaches } from "./commands/image-caches.ts";
import { registerImages } from "./commands/images.ts";
import { registerInstall } from "./commands/install.ts";
import { registerLoad } from "./commands/load.ts";
import { registerNodes } from "./commands/nodes.ts";
import { registerPartitions } from "./commands/partitions.ts";
import { registerPlugins } from "./commands/plugins.ts";
import { registerPorts } from "./commands/ports.ts";
import { registerPower } from "./commands/power.ts";
import { registerShell } from "./commands/shell.ts";
import { registerSnapshots } from "./commands/snapshots.ts";
import { registerStatus } from "./commands/status.ts";
import { registerUpdate } from "./commands/update.ts";
import { registerUpgrade } from "./commands/upgrade.ts";
import { registerVersion } from "./commands/version.ts";
import type { Cli } from "./context.ts";
import type { Environment, Host } from "./host.ts";
import { identify } from "./identity.ts";
import { createReporter, type Reporter } from "./output/reporter.ts";

const COMMANDS = [
  registerCreate,
  registerDelete,
  registerGet,
  registerExport,
  registerLoad,
  registerImages,
  registerPower,
  registerUpdate,
  registerUpgrade,
  registerNodes,
  registerPorts,
  registerPartitions,
  registerShell,
  registerStatus,
  registerImageCaches,
  registerSnapshots,
  registerCheckpoints,
  registerConfig,
  registerDoctor,
  registerInstall,
  registerPlugins,
  registerBuild,
  registerCompletion,
  registerVersion,
];

export function buildProgram(host: Host): { program: CommandUnknownOpts; cli: Cli; reporter: Reporter } {
  const { name, version } = identify(host.launcher);
  const toStdout = (text: string): void => void host.stdout.write(text);
  const program = new Command(name)
    .description("Local Kubernetes clusters in containers")
    .option("--provider <name>", "the container engine to use (default: the first that answers)")
    .option("-q, --quiet", "print nothing on stderr, not even errors")
    .option("-v, --verbosity <level>", "from 1 up, print debug lines and stack traces", parseCount)
    .version(`${name} version ${version}`, "--version", "print the version")
    .helpOption("-h, --help", "print help")
    .helpCommand(false)
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    // Help is all that commander prints. Its errors are thrown, and reported like any other.
    .configureOutput({ writeOut: toStdout, writeErr: toStdout, outputError: () => undefined })
    .exitOverride()
    .hook("preAction", (_, command) => applyDefaults(command, host.env));

  const globals = (): ReturnType<typeof program.opts> => program.opts();
  const reporter = createReporter(host, globals);
  const cli = createCli({ host, program, reporter, globals });
  for (const register of COMMANDS) register(cli);
  return { program, cli, reporter };
}

/** Scripts pass `--image=` or an empty variable to mean the default. */
function applyDefaults(command: CommandUnknownOpts, env: Environment): void {
  for (const option of command.options) {
    const key = option.attributeName();
    // commander reads only the process's own environment.
    const source = command.getOptionValueSource(key);
    if (option.envVar && source !== "cli") command.setOptionValue(key, env[option.envVar]);
    if (command.getOptionValue(key) === "") command.setOptionValue(key, undefined);
  }
}
