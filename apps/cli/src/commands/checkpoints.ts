import type { Checkpoint, UnreadableCheckpoint } from "@kindred/core";
import { nameOption, outputOption } from "../arguments/options.ts";
import { parseDuration, parseLimit, parseList } from "../arguments/values.ts";
import type { Cli } from "../context.ts";

export function registerCheckpoints(cli: Cli): void {
  cli
    .command("create checkpoint")
    .description("Mark the state of a running cluster, to go back to with `rewind cluster`")
    .argument("<checkpoint>", "a name for the checkpoint")
    .addOption(nameOption())
    .option(
      "--wait <duration>",
      "how long to wait for the cluster to come to rest; 2m unless given, and 0 saves it as it is",
      parseDuration,
    )
    .option(
      "--restart <namespaces>",
      "have every rewind restart the containers in these namespaces, and let them save their data first",
      parseList,
    )
    .action(async (checkpoint, { name, wait, restart }) => {
      const cluster = await cli.cluster(name, { addons: false });
      await cluster.checkpoint(checkpoint, { waitMs: wait, restart, ...cli.call });
      const which = cluster.name === "kind" ? "" : ` --name ${cluster.name}`;
      cli.info(`Created checkpoint "${checkpoint}". Go back to it with \`kindred rewind cluster${which}\`.`);
    });

  cli
    .command("rewind cluster")
    .description("Put a running cluster's objects and volumes back to a checkpoint")
    .addOption(nameOption())
    .option("--to <checkpoint>", "the checkpoint to go back to (default: the latest)")
    .option(
      "--restart <namespaces>",
      "also restart the containers in these namespaces, separated by commas",
      parseList,
    )
    .option(
      "--timeout <duration>",
      "how long it may take, with pods that start again; 2m, or more for many changes, unless given",
      parseLimit,
    )
    .action(async ({ name, to, restart, timeout }) => {
      const cluster = await cli.cluster(name);
      const onlyIfCurrent = name === undefined;
      const checkpoint = await cluster.rewind({
        to,
        restart,
        timeoutMs: timeout,
        onlyIfCurrent,
        ...cli.call,
      });
      cli.info(`Cluster "${cluster.name}" is back at checkpoint "${checkpoint.name}"`);
    });

  cli
    .command("get checkpoints")
    .description("List a cluster's checkpoints, oldest first")
    .addOption(nameOption())
    .addOption(outputOption())
    .action(async ({ name, output }) => {
      const checkpoints = await (await cli.cluster(name, { addons: false })).checkpoints(cli.call);
      if (output === "json") cli.printJson(checkpoints);
      else if (checkpoints.length === 0) cli.info("No checkpoints found.");
      else printCheckpoints(cli, checkpoints);
    });

  cli
    .command("delete checkpoint")
    .description("Delete a checkpoint")
    .argument("<checkpoint>", "the checkpoint's name")
    .addOption(nameOption())
    .action(async (checkpoint, { name }) => {
      const existed = await (
        await cli.cluster(name, { addons: false })
      ).deleteCheckpoint(checkpoint, cli.call);
      cli.info(existed ? `Deleted checkpoint "${checkpoint}"` : `There is no checkpoint "${checkpoint}"`);
    });
}

function printCheckpoints(cli: Cli, checkpoints: readonly (Checkpoint | UnreadableCheckpoint)[]): void {
  const rows = checkpoints.map((each) =>
    "problem" in each
      ? [each.name, "-", "-", "-"]
      : [each.name, String(each.objects), String(each.volumes), each.createdAt.replace(/\.\d+/, "")],
  );
  cli.printTable([["NAME", "OBJECTS", "VOLUMES", "CREATED"], ...rows]);
  for (const each of checkpoints) if ("problem" in each) cli.warn(each.problem);
}
