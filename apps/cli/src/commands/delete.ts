import type { Cluster } from "@kindred/core";
import { KindredError, messageOf } from "@kindred/core/provider";
import { kubeconfigOption, nameOption } from "../arguments/options.ts";
import type { Cli } from "../context.ts";
import { mentionOtherClusters, quotedList } from "../output/messages.ts";

export function registerDelete(cli: Cli): void {
  cli
    .command("delete cluster")
    .description("Delete a cluster and its kubeconfig entries; it need not exist")
    .addOption(nameOption())
    .addOption(kubeconfigOption())
    .action(async ({ name, kubeconfig }) => {
      const kindred = await cli.kindred();
      const cluster = kindred.cluster(name);
      cli.info(`Deleting cluster "${cluster.name}" ...`);
      if (!(await deleteCluster(cli, cluster, kubeconfig))) await mentionOtherClusters(cli, kindred);
    });

  cli
    .command("delete clusters")
    .description("Delete several clusters")
    .argument("[cluster...]", "their names")
    .option("-A, --all", "delete every cluster")
    .addOption(kubeconfigOption())
    .action(async (named, { all, kubeconfig }) => {
      if (!all && named.length === 0) {
        throw new KindredError("USAGE", "no cluster names provided", {
          remedy: "Name the clusters to delete, or pass --all.",
        });
      }
      const kindred = await cli.kindred();
      const names = all ? (await kindred.list(cli.call)).map(({ name }) => name) : named;
      const deleted: string[] = [];
      const failures: string[] = [];
      for (const name of names) {
        try {
          await deleteCluster(cli, kindred.cluster(name), kubeconfig);
          deleted.push(name);
        } catch (error) {
          cli.call.signal.throwIfAborted();
          failures.push(`failed to delete cluster "${name}": ${messageOf(error)}`);
        }
      }
      cli.info(`Deleted clusters: ${quotedList(deleted)}`);
      if (failures.length > 0) throw new KindredError("DELETE_FAILED", failures.join("\n"));
    });
}

/** Resolves with whether it had any nodes. */
async function deleteCluster(cli: Cli, cluster: Cluster, kubeconfig: string | undefined): Promise<boolean> {
  const nodes = await cluster.delete({ kubeconfig, ...cli.call });
  if (nodes.length > 0) cli.info(`Deleted nodes: ${quotedList(nodes)}`);
  return nodes.length > 0;
}
