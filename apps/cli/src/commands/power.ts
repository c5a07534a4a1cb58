import { graceOption, kubeconfigOption, nameOption, readyOption } from "../arguments/options.ts";
import { parseLimit } from "../arguments/values.ts";
import type { Cli } from "../context.ts";

export function registerPower(cli: Cli): void {
  cli
    .command("stop cluster")
    .description("Stop a cluster's containers, keeping its objects, images and volumes")
    .addOption(nameOption())
    .addOption(graceOption())
    .action(async ({ name, grace }) => {
      const cluster = await cli.cluster(name);
      await cluster.stop({ graceMs: grace, ...cli.call });
      cli.info(`Cluster "${cluster.name}" is stopped`);
    });

  cli
    .command("start cluster")
    .description("Start a stopped or pruned cluster, and wait for its API server")
    .addOption(nameOption())
    .addOption(readyOption())
    .option("--boot-timeout <duration>", "how long a node may take to boot", parseLimit)
    .addOption(kubeconfigOption())
    .action(async ({ name, ready, bootTimeout, kubeconfig }) => {
      const cluster = await cli.cluster(name);
      await cluster.start({ ready, bootTimeoutMs: bootTimeout, kubeconfig, ...cli.call });
      cli.info(`Cluster "${cluster.name}" is running`);
    });

  cli
    .command("stop node")
    .description("Stop one node with no drain, as a failure would")
    .argument("<node>", "the node's name, as `get nodes` prints it")
    .addOption(nameOption())
    .addOption(graceOption())
    .action(async (node, { name, grace }) => {
      await (await cli.cluster(name, { addons: false })).stopNode(node, { graceMs: grace, ...cli.call });
      cli.info(`Node "${node}" is stopped`);
    });

  cli
    .command("start node")
    .description("Start a stopped node")
    .argument("<node>", "the node's name, as `get nodes` prints it")
    .addOption(nameOption())
    .addOption(readyOption())
    .option("--boot-timeout <duration>", "how long the node may take to boot", parseLimit)
    .action(async (node, { name, ready, bootTimeout }) => {
      const cluster = await cli.cluster(name, { addons: false });
      await cluster.startNode(node, { ready, bootTimeoutMs: bootTimeout, ...cli.call });
      cli.info(`Node "${node}" is running`);
    });
}
