import type { ProviderStatus } from "@kindred/core";
import { internalOption, nameOption, outputOption } from "../arguments/options.ts";
import type { Cli } from "../context.ts";
import { mentionOtherClusters } from "../output/messages.ts";

const PROVIDER_HEADING = ["NAME", "PACKAGE", "ENGINE", "STATUS"];

export function registerGet(cli: Cli): void {
  registerClusters(cli);
  registerNodes(cli);
  registerKubeconfig(cli);
  registerProviders(cli);
}

function registerClusters(cli: Cli): void {
  cli
    .command("get clusters")
    .description("List the clusters, stopped ones too")
    .addOption(outputOption())
    .action(async ({ output }) => {
      const clusters = await (await cli.kindred({ addons: false })).list(cli.call);
      if (output === "json") cli.printJson(clusters);
      else if (clusters.length === 0) cli.info("No kind clusters found.");
      else for (const { name } of clusters) cli.print(name);
    });
}

function registerNodes(cli: Cli): void {
  cli
    .command("get nodes")
    .description("List a cluster's containers, its API load balancer too")
    .addOption(nameOption())
    .option("-A, --all-clusters", "list those of every cluster")
    .addOption(outputOption())
    .action(async ({ name, allClusters, output }) => {
      const kindred = await cli.kindred({ addons: false });
      const wanted = allClusters ? undefined : kindred.cluster(name).name;
      const nodes = (await kindred.list(cli.call))
        .filter((cluster) => wanted === undefined || cluster.name === wanted)
        .flatMap((cluster) => cluster.nodes.map((node) => ({ ...node, cluster: cluster.name })));

      if (output === "json") cli.printJson(nodes);
      else if (nodes.length > 0) for (const node of nodes) cli.print(node.name);
      else if (wanted === undefined) cli.info("No kind nodes for any cluster.");
      else {
        cli.info(`No kind nodes found for cluster "${wanted}".`);
        await mentionOtherClusters(cli, kindred);
      }
    });
}

function registerKubeconfig(cli: Cli): void {
  cli
    .command("get kubeconfig")
    .description("Print a cluster's kubeconfig")
    .addOption(nameOption())
    .addOption(internalOption())
    .addOption(outputOption())
    .action(async ({ name, internal, output }) => {
      const cluster = await cli.cluster(name, { addons: false });
      const kubeconfig = await cluster.kubeconfig({ internal, ...cli.call });
      if (output === "json") cli.printJson((await import("../output/yaml.ts")).parse(kubeconfig));
      else cli.print(kubeconfig);
    });
}

function registerProviders(cli: Cli): void {
  cli
    .command("get providers")
    .description("List the installed provider plugins, in the order they are tried")
    .addOption(outputOption())
    .action(async ({ output }) => {
      const { listProviders } = await import("../library.ts");
      const providers = await listProviders({ env: cli.host.env, signal: cli.call.signal });
      if (output === "json") cli.printJson(providers);
      else if (providers.length > 0) cli.printTable([PROVIDER_HEADING, ...providers.map(providerRow)]);
      else cli.info("No providers found. Install one beside kindred, such as @kindred/provider-docker.");
    });
}

function providerRow({ name, package: source, version, engine, reason = "" }: ProviderStatus): string[] {
  const status = engine ? `usable, through ${engine.via}` : `not usable: ${reason}`;
  return [name, `${source}@${version}`, engine?.version ?? "-", status];
}
