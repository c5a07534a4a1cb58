import { Option } from "@commander-js/extra-typings";
import { nameOption, readyOption } from "../arguments/options.ts";
import { parseLimit } from "../arguments/values.ts";
import type { Cli } from "../context.ts";

export function registerNodes(cli: Cli): void {
  cli
    .command("create node")
    .description("Add a node to a cluster, and print its name")
    .addOption(nameOption())
    .addOption(
      new Option("--role <role>", "the node's role; worker unless given").choices([
        "worker",
        "control-plane",
      ] as const),
    )
    .option("--image <image>", "its image; that of the other nodes unless given")
    .option("--cpus <cores>", "limit its CPU, as in 2 or 500m")
    .option("--memory <size>", "limit its memory, as in 2Gi")
    .addOption(readyOption())
    .option("--boot-timeout <duration>", "how long the node may take to boot", parseLimit)
    .action(async ({ name, bootTimeout, ...flags }) => {
      const cluster = await cli.cluster(name);
      const node = await cluster.addNode({ ...flags, bootTimeoutMs: bootTimeout, ...cli.call });
      cli.print(node.name);
    });

  cli
    .command("delete node")
    .description("Drain a node and remove it from its cluster")
    .argument("<node>", "the node's name, as `get nodes` prints it")
    .addOption(nameOption())
    .option("--drain-timeout <duration>", "how long its pods may take to leave; 2m unless given", parseLimit)
    .option("--force", "skip the drain, and delete its volumes and their claims with it")
    .action(async (node, { name, drainTimeout, force }) => {
      const cluster = await cli.cluster(name, { addons: false });
      await cluster.removeNode(node, { force, drainTimeoutMs: drainTimeout, ...cli.call });
      cli.info(`Deleted node "${node}"`);
    });
}
