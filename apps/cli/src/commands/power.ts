import { nameOption, readyOption } from "../arguments/options.ts";
import { parseDuration, parseLimit } from "../arguments/values.ts";
import type { Cli } from "../context.ts";

export function registerPower(cli: Cli): void {
  cli
    .command("stop cluster")
    .description("Stop a cluster's containers, keeping its objects, images and volumes")
    .addOption(nameOption())
    .option(
      "--grace <duration>",
      "how long pods have to exit before they are killed; 3s unless given",
      parseDuration,
    )
    .action(async ({ name, grace }) => {
      const cluster = await cli.cluster(name);
      await cluster.stop({ graceMs: grace, ...cli.call });
      cli.info(`Cluster "${cluster.name}" is stopped`);
    });

  cli
    .command("start cluster")
    .description("Start a stopped cluster, and wait for its API server")
    .addOption(nameOption())
    .addOption(readyOption())
    .option("--boot-timeout <duration>", "how long a node may take to boot", parseLimit)
    .action(async ({ name, ready, bootTimeout }) => {
      const cluster = await cli.cluster(name);
      await cluster.start({ ready, bootTimeoutMs: bootTimeout, ...cli.call });
      cli.info(`Cluster "${cluster.name}" is running`);
    });
}
