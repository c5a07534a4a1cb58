import { InvalidArgumentError } from "@commander-js/extra-typings";
import { nameOption, outputOption, readyOption } from "../arguments/options.ts";
import type { Cli } from "../context.ts";

export function registerPartitions(cli: Cli): void {
  cli
    .command("create partition")
    .description("Cut nodes and their pods off from the cluster's other nodes")
    .argument("<node...>", "the nodes of one side, which still reach each other")
    .addOption(nameOption())
    .option("--loss <percent>", "drop only this share of the packets, in each direction", parsePercent)
    .action(async (nodes, { name, loss }) => {
      const cluster = await cli.cluster(name, { addons: false });
      await cluster.partition(nodes, { loss, ...cli.call });
      cli.info(`To heal it, run \`kindred delete partition --name ${cluster.name}\`.`);
    });

  cli
    .command("get partitions")
    .description("List the groups of nodes that are cut off from the others")
    .addOption(nameOption())
    .addOption(outputOption())
    .action(async ({ name, output }) => {
      const partitions = await (await cli.cluster(name, { addons: false })).partitions(cli.call);
      const rows = partitions.map(({ nodes, loss }) => [nodes.join(","), `${loss}%`]);
      if (output === "json") cli.printJson(partitions);
      else if (rows.length === 0) cli.info("No partitions found.");
      else cli.printTable([["NODES", "LOSS"], ...rows]);
    });

  cli
    .command("delete partition")
    .description("Reconnect the nodes that `create partition` cut off")
    .argument("[node...]", "only these nodes; all unless given")
    .addOption(nameOption())
    .addOption(readyOption())
    .action(async (nodes, { name, ready }) => {
      const cluster = await cli.cluster(name, { addons: false });
      const healed = await cluster.deletePartition({ nodes, ready, ...cli.call });
      cli.info(
        healed.length > 0
          ? `Reconnected ${healed.join(", ")}`
          : `Cluster "${cluster.name}" has no ${nodes.length > 0 ? "such " : ""}partition`,
      );
    });
}

function parsePercent(text: string): number {
  const percent = /^\d*\.?\d+%?$/.test(text) ? Number.parseFloat(text) : 0;
  if (percent > 0 && percent <= 100) return percent;
  throw new InvalidArgumentError("Give a percentage above 0 and up to 100, such as 30.");
}
