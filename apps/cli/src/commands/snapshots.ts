import type { Snapshot, UnreadableSnapshot } from "@kindred/core";
import { nameOption, outputOption } from "../arguments/options.ts";
import type { Cli } from "../context.ts";

export function registerSnapshots(cli: Cli): void {
  cli
    .command("create snapshot")
    .description("Save a whole cluster, to restore with `create cluster --from-snapshot`")
    .argument("<snapshot>", "a name for the snapshot")
    .addOption(nameOption())
    .action(async (snapshot, { name }) => {
      const cluster = await cli.cluster(name, { addons: false });
      const { path, sizeBytes } = await cluster.snapshot(snapshot, cli.call);
      cli.info(`Saved ${mebibytes(sizeBytes)} in ${path}. It holds the cluster's keys, so keep it private.`);
      cli.info(`To go back to it, run:\n\nkindred create cluster --from-snapshot ${snapshot} --replace\n`);
    });

  cli
    .command("get snapshots")
    .description("List the snapshots")
    .addOption(outputOption())
    .action(async ({ output }) => {
      const snapshots = await (await cli.kindred({ addons: false })).snapshots();
      if (output === "json") cli.printJson(snapshots);
      else if (snapshots.length === 0) cli.info("No snapshots found.");
      else printSnapshots(cli, snapshots);
    });

  cli
    .command("delete snapshot")
    .description("Delete a snapshot")
    .argument("<snapshot>", "the snapshot's name")
    .action(async (snapshot) => {
      const existed = await (await cli.kindred({ addons: false })).deleteSnapshot(snapshot);
      cli.info(existed ? `Deleted snapshot "${snapshot}"` : `There is no snapshot "${snapshot}"`);
    });
}

function printSnapshots(cli: Cli, snapshots: readonly (Snapshot | UnreadableSnapshot)[]): void {
  const rows = snapshots.map((snapshot) => {
    if ("problem" in snapshot) return [snapshot.name, "-", "-", "-", "-", "-"];
    const { name, cluster, provider, nodes, sizeBytes, createdAt } = snapshot;
    return [
      name,
      cluster,
      provider,
      String(nodes.length),
      mebibytes(sizeBytes),
      createdAt.replace(/\.\d+/, ""),
    ];
  });
  cli.printTable([["NAME", "CLUSTER", "PROVIDER", "NODES", "SIZE", "CREATED"], ...rows]);
  for (const snapshot of snapshots) if ("problem" in snapshot) cli.warn(snapshot.problem);
}

function mebibytes(bytes: number): string {
  return `${Math.ceil(bytes / 2 ** 20)} MiB`;
}
