import { InvalidArgumentError } from "@commander-js/extra-typings";
import { nameOption } from "../arguments/options.ts";
import { parseCount } from "../arguments/values.ts";
import type { Cli } from "../context.ts";

export function registerScale(cli: Cli): void {
  cli
    .command("scale simulated-nodes")
    .description("Add or remove nodes that kwok simulates, which run no containers")
    .addOption(nameOption())
    .requiredOption("--replicas <count>", "how many simulated nodes to have", parseCount)
    .option("--cpu <quantity>", "each new node's CPU (default: 32)")
    .option("--memory <quantity>", "each new node's memory (default: 256Gi)")
    .option("--pods <count>", "how many pods fit on each new node (default: 110)", parseCount)
    .option("--labels <labels>", "more labels for each new node, as key=value with commas", parseLabels)
    .option("--image <image>", "another image for the kwok controller, such as a mirror's")
    .action(async ({ name, replicas, cpu, memory, pods, labels, image }) => {
      const [{ scaleSimulatedNodes }, cluster] = await Promise.all([
        import("@kindred/addon-kwok"),
        cli.cluster(name),
      ]);
      cli.info(`Scaling the simulated nodes of cluster "${cluster.name}" to ${replicas} ...`);
      const settings = { replicas, cpu, memory, pods, labels, image };
      const { added, removed } = await scaleSimulatedNodes(cluster, { ...settings, ...cli.call });
      cli.info(`Simulated nodes: ${replicas} (${added} added, ${removed} removed)`);
    });
}

function parseLabels(text: string, earlier: Record<string, string> | undefined): Record<string, string> {
  const pairs = text.split(",").map((pair): [string, string] => {
    const [, key, value] = /^([^=]+)=(.*)$/.exec(pair) ?? [];
    if (key === undefined || value === undefined)
      throw new InvalidArgumentError("Give key=value, such as zone=east.");
    return [key, value];
  });
  return { ...earlier, ...Object.fromEntries(pairs) };
}
