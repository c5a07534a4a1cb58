import { Option } from "@commander-js/extra-typings";
import type { ClusterSummary, ProviderStatus } from "@kindred/core";
import { internalOption, nameOption, outputOption, wideOutputOption } from "../arguments/options.ts";
import type { Cli } from "../context.ts";
import { mentionOtherClusters } from "../output/messages.ts";
import { formatMemory } from "../output/status.ts";

const CLUSTER_HEADING = ["NAME", "STATE", "NODES", "SERVER", "IMAGE"];
const NODE_HEADING = ["NAME", "ROLE", "STATE", "ADDRESS", "CPUS", "MEMORY", "IMAGE"];
const PROVIDER_HEADING = ["NAME", "PACKAGE", "ENGINE", "STATUS"];

export function registerGet(cli: Cli): void {
  registerClusters(cli);
  registerNodes(cli);
  registerKubeconfig(cli);
  registerConfig(cli);
  registerProviders(cli);
}

function registerClusters(cli: Cli): void {
  cli
    .command("get clusters")
    .description("List the clusters, stopped ones too")
    .addOption(wideOutputOption())
    .action(async ({ output = "text" }) => {
      const clusters = await (
        await cli.kindred({ addons: false })
      ).list({ ...cli.call, details: output !== "text" });
      if (output === "json") cli.printJson(clusters);
      else if (clusters.length === 0) cli.info("No kind clusters found.");
      else if (output === "wide") cli.printTable([CLUSTER_HEADING, ...clusters.map(clusterRow)]);
      else for (const { name } of clusters) cli.print(name);
    });
}

function registerNodes(cli: Cli): void {
  cli
    .command("get nodes")
    .description("List a cluster's containers, its API load balancer too")
    .addOption(nameOption())
    .option("-A, --all-clusters", "list those of every cluster")
    .addOption(wideOutputOption())
    .action(async ({ name, allClusters, output = "text" }) => {
      const kindred = await cli.kindred({ addons: false });
      const wanted = allClusters ? undefined : kindred.cluster(name).name;
      const nodes = (await kindred.list({ ...cli.call, details: output !== "text" }))
        .filter((cluster) => wanted === undefined || cluster.name === wanted)
        .flatMap((cluster) => cluster.nodes.map((node) => ({ ...node, cluster: cluster.name })));

      if (output === "json") cli.printJson(nodes);
      else if (nodes.length > 0 && output === "wide") cli.printTable([NODE_HEADING, ...nodes.map(nodeRow)]);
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

function registerConfig(cli: Cli): void {
  cli
    .command("get config")
    .description("Print a config that makes the same cluster, with secrets left out")
    .addOption(nameOption())
    .addOption(new Option("-o, --output <format>", "the output format").choices(["yaml", "json"] as const))
    .action(async ({ name, output }) => {
      const { documents, redacted } = await (await cli.cluster(name)).exportConfig(cli.call);
      if (output === "json") cli.printJson(documents);
      else
        cli.print(
          documents
            .map((await import("../output/yaml.ts")).formatYaml)
            .join("---\n")
            .trimEnd(),
        );
      if (redacted) cli.warn("secrets are left out. Fill in each REDACTED before you use this config.");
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

function clusterRow({ name, state, nodes, server = "-" }: ClusterSummary): string[] {
  const real = nodes.filter(({ role }) => role !== "external-load-balancer");
  const images = new Set(real.map(({ image }) => withoutDigest(image)));
  return [
    name,
    state,
    `${real.filter(({ running }) => running).length}/${real.length}`,
    server,
    [...images].join(","),
  ];
}

function nodeRow({
  name,
  role,
  running,
  paused,
  ipv4,
  ipv6,
  limits,
  image,
}: ClusterSummary["nodes"][number]): string[] {
  const state = paused ? "paused" : running ? "running" : "stopped";
  return [
    name,
    role,
    state,
    ipv4 ?? ipv6 ?? "-",
    String(limits?.cpus ?? "-"),
    formatMemory(limits) ?? "-",
    withoutDigest(image),
  ];
}

function withoutDigest(image = "-"): string {
  return image.replace(/(:[^/]+)@sha256:\w+$/, "$1");
}

function providerRow({ name, package: source, version, engine, reason = "" }: ProviderStatus): string[] {
  const status = engine ? `usable, through ${engine.via}` : `not usable: ${reason}`;
  return [name, `${source}@${version}`, engine?.version ?? "-", status];
}
