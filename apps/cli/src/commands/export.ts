import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { internalOption, kubeconfigOption, nameOption } from "../arguments/options.ts";
import type { Cli } from "../context.ts";
import { announceContext } from "../output/messages.ts";

export function registerExport(cli: Cli): void {
  cli
    .command("export kubeconfig")
    .description("Add a cluster to the kubeconfig and make it the current context")
    .addOption(nameOption())
    .addOption(kubeconfigOption())
    .addOption(internalOption())
    .action(async ({ name, kubeconfig, internal }) => {
      const cluster = await cli.cluster(name, { addons: false });
      await cluster.exportKubeconfig({ kubeconfig, internal, ...cli.call });
      announceContext(cli, cluster.name);
    });

  cli
    .command("export logs")
    .description("Collect a cluster's logs into a directory, and print its path")
    .argument("[directory]", "where to put them (default: a new temporary directory)")
    .addOption(nameOption())
    .action(async (chosen, { name }) => {
      const cluster = await cli.cluster(name);
      // An unknown cluster is refused before any directory is made or printed.
      await cluster.internalNodes(cli.call);
      const directory = chosen || (await mkdtemp(join(tmpdir(), "kindred-logs-")));
      cli.info(`Exporting logs for cluster "${cluster.name}" to:`);
      cli.print(directory);
      await cluster.exportLogs(directory, cli.call);
    });
}
