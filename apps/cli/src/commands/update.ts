import type { ConfigOptions, Kindred, KindredEvent, UpdatePlan } from "@kindred/core";
import { configOptions, withConfigFlags } from "../arguments/config.ts";
import { networkOverride } from "../arguments/network.ts";
import { kubeconfigOption, outputOption, readyOption } from "../arguments/options.ts";
import { parseLimit } from "../arguments/values.ts";
import type { Cli } from "../context.ts";
import { formatTable } from "../output/table.ts";
import { formatPlan } from "../output/update-plan.ts";

export function registerUpdate(cli: Cli): void {
  withConfigFlags(cli.command("update cluster"))
    .description(
      "Make a running cluster match a config, or change only what the flags name, and keep its data",
    )
    .option("--no-gpus", "take the GPUs from the nodes")
    .option("--no-image-cache", "let nodes that are added later unpack their own images")
    .option("--dry-run", "only print the plan")
    .addOption(outputOption())
    .option("--force", "go on although data is lost, and remove nodes with no drain")
    .addOption(kubeconfigOption())
    .addOption(readyOption())
    .option("--boot-timeout <duration>", "how long a node may take to boot", parseLimit)
    .option(
      "--drain-timeout <duration>",
      "how long a node's pods may take to leave; 2m unless given",
      parseLimit,
    )
    .action(async ({ gpus, imageCache, ...flags }) => {
      const [kindred, given] = await Promise.all([cli.kindred(), configOptions(flags, cli)]);
      const { name, ...options } = await withName(kindred, given);
      const network = options.config && (await networkOverride(kindred, cli));
      const endpoints: string[][] = [];
      const onEvent = (event: KindredEvent): void => {
        if (event.type === "endpoint") endpoints.push([`${event.name}:`, event.url]);
        cli.call.onEvent(event);
      };
      const onPlan = (plan: UpdatePlan): void =>
        flags.output === "json" ? cli.printJson(plan) : cli.print(formatPlan(plan));

      const plan = await kindred.cluster(name).update({
        ...options,
        extensions: { ...options.extensions, gpus, imageCache, network },
        dryRun: flags.dryRun,
        force: flags.force,
        kubeconfig: flags.kubeconfig,
        ready: flags.ready,
        bootTimeoutMs: flags.bootTimeout,
        drainTimeoutMs: flags.drainTimeout,
        signal: cli.call.signal,
        onEvent,
        onPlan,
      });
      if (!flags.dryRun && plan.changes.length > 0) cli.info(`Updated cluster "${plan.cluster}"`);
      if (endpoints.length > 0) cli.info(formatTable(endpoints));
    });
}

/** Without `--name`, the config says which cluster is meant. Its file is read only once, since it may be a pipe. */
async function withName(kindred: Kindred, options: ConfigOptions): Promise<ConfigOptions> {
  if (options.name !== undefined || options.config === undefined) return options;
  const { readOnce } = await import("@kindred/core/internal");
  const config = await readOnce(options.config);
  return { ...options, config, name: (await kindred.resolveConfig({ ...options, config })).cluster.name };
}
