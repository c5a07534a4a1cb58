// Gathers what the plan needs from the cluster and the user's files, and refuses all that can be refused. It changes nothing.
import { isDeepStrictEqual } from "node:util";
import { NODES_AT_ONCE } from "../../base/work.ts";
import type { ClusterRecord, NodeFile } from "../../contract/cluster.ts";
import type { Config, NodeRole } from "../../contract/config.ts";
import { nameNodes, networkName } from "../../contract/names.ts";
import type { PublishedPort } from "../../contract/ports.ts";
import type { EngineInfo } from "../../contract/provider/index.ts";
import { currentConfig } from "../../kernel/commands/get-config.ts";
import type { Members } from "../../kernel/cluster/members.ts";
import type { Context, LiveCluster, UpdateContribution } from "../../kernel/context/context.ts";
import { emitWarnings, throwFailures } from "../../kernel/host/checks.ts";
import { checkPorts } from "../../kernel/host/ports.ts";
import { connectApi } from "../../kernel/kubernetes/api.ts";
import { etcdDataFolder } from "../../kernel/node/memory-files.ts";
import { readCertificates } from "../../kernel/node/trust.ts";
import { listOpenings } from "../../kernel/provision/openings.ts";
import { checkRemakable } from "../../kernel/reconfigure/restart.ts";
import { addonPortKeys, nodeSettings, withAddonPorts, withoutAddonPorts } from "../../plan/addons.ts";
import { rehearsePatches } from "../../plan/kubeadm/render.ts";
import { type KubernetesVersion, parseKubernetesVersion } from "../../plan/kubeadm/version.ts";
import { sharedVolumes, withAddonVolumes } from "../../plan/mounts.ts";
import { checkLimitsFit, ownSettings } from "../../plan/nodes.ts";
import { checkPodRanges } from "../../plan/pod-ranges.ts";
import { addonChanges, asStored } from "./addon-changes.ts";
import { prepareAddonFiles } from "./addon-files.ts";
import { type AddonWork, surveyAddon } from "./addons.ts";
import { nextEnvironment } from "./environment.ts";
import { findMissingImages } from "./images.ts";
import { lossesInNodes } from "./losses.ts";
import { type Plan, planUpdate } from "./plan.ts";
import { portsWithoutNode, refusalsOf, refuse } from "./refusals.ts";
import { amendConfig } from "./request.ts";
import { fitToCluster, type Shape, type Target } from "./target.ts";
import type { UpdateOptions, UpdatePlan } from "./types.ts";

export interface UpdateRequest {
  readonly members: Members;
  readonly record: ClusterRecord;
  /** What killed updates were bringing the cluster to, latest first. */
  readonly attempted: readonly ClusterRecord[];
  /** Absent if only the options name what is to change. */
  readonly whole: Config | undefined;
  readonly options: UpdateOptions;
  readonly callId: string;
}

export interface PreparedUpdate extends Pick<Plan, "added" | "removed"> {
  readonly plan: UpdatePlan;
  readonly live: LiveCluster;
  readonly engine: EngineInfo;
  readonly from: ClusterRecord;
  readonly to: ClusterRecord;
  readonly target: Target;
  readonly addons: readonly AddonWork[];
  /** Those of the addons that were prepared anew. */
  readonly newFiles: readonly NodeFile[];
  readonly missingImages: readonly string[];
  readonly contributions: readonly UpdateContribution[];
}

interface HostRequest extends Pick<PreparedUpdate, "target" | "engine"> {
  readonly config: Config;
  /** Those that the cluster has open. */
  readonly ports: readonly PublishedPort[];
  readonly isGrowing: boolean;
}

export async function prepareUpdate(context: Context, request: UpdateRequest): Promise<PreparedUpdate> {
  const { members, record, attempted, whole, options } = request;
  const { addons } = context.scope;
  const readsFiles = whole !== undefined;
  const [engine, openings, api, versions, etcdFolders] = await context.all(
    (context) => context.provider.info(context),
    (context) => listOpenings(context, members),
    (context) => connectApi(members, context),
    (context) => readVersions(context, members),
    (context) => context.map(members.nodes, (node, context) => etcdDataFolder(node, context)),
  );
  const live = { members, api };
  const ports = openings.map(({ port }) => port);
  const shape: Shape = {
    nodes: members.nodes.map(({ name, role, container }, index) => ({
      name,
      role: role as NodeRole,
      own: ownSettings(container.labels),
      etcdFolder: etcdFolders[index],
    })),
    addedPorts: ports.flatMap(({ origin, ...port }) => (origin === "added" ? port : [])),
    hasBalancer: members.balancer !== undefined,
  };

  // The config that the cluster is to have.
  const given = withoutAddonPorts(addons, record.config, engine);
  const asked = asStored(
    whole ?? (await amendConfig(context, await currentConfig(context, members, record), options)),
  );
  const target = fitToCluster(asked, given, shape);
  refuse(context.cluster.name, refusalsOf(given, target, shape));
  const config = withAddonPorts(addons, target.config, engine);
  refuse(context.cluster.name, portsWithoutNode(record.config, config, target));

  // Its record, with what the files that it names hold.
  const changed = addonChanges(addons, { from: record, attempted, to: config });
  const files = await prepareAddonFiles(context, { members, record, config, engine, changed, readsFiles });
  const { from } = files;
  const [next, missingImages, contributions] = await context.all(
    (context) => nextRecord(context, request, { config, engine }),
    (context) => findMissingImages(context, members, { from: given, to: config, readsFiles }),
    (context) => {
      const event = {
        live,
        from: record.config,
        to: config,
        readsFiles,
        followsKill: attempted.length > 0,
      };
      return context.hooks((hooks) => hooks.prepareUpdate?.(context, event));
    },
  );
  const draft = { ...next, addonFiles: files.entries };

  const { changes, refusals, added, removed, changesObjects } = planUpdate({
    ...{ from, attempted, to: draft, target, shape, engine, versions },
    ...{ addons, addonChanges: files.changed, missingImages },
  });
  refuse(context.cluster.name, refusals);
  const remade = changes.flatMap(({ restarts }) => restarts.filter(({ what }) => what === "container"));
  for (const node of members.nodes)
    if (remade.some((each) => each.node === node.name)) checkRemakable(context, node, members);
  const allChanges = [
    ...changes,
    ...contributions.map(({ field, summary }) => ({ field, summary, restarts: [] })),
  ];
  if (allChanges.length > 0)
    await checkHost(context, { config, target, engine, ports, isGrowing: added.length > 0 });

  const isNewGeneration = changesObjects || contributions.length > 0;
  const to = isNewGeneration ? { ...draft, generation: (from.generation ?? 0) + 1 } : draft;
  const [addonWork, inNodes, checkpoints] = await context.all(
    (context) => context.map(files.changed, (change, context) => surveyAddon(context, live, { change, to })),
    (context) => lossesInNodes(context, live, { from, to, removed }),
    (context) =>
      isNewGeneration ? context.hooks((hooks) => hooks.checkpointNames?.(context, members, from)) : [],
  );
  const losses = [
    ...new Set([...inNodes, ...[...addonWork, ...contributions].flatMap(({ losses }) => losses)]),
  ];
  const plan = {
    cluster: context.cluster.name,
    changes: allChanges,
    losses,
    outdatedCheckpoints: checkpoints.flat(),
  };
  const work = { addons: addonWork, newFiles: files.contents, missingImages, contributions };
  return { plan, live, engine, from, to, target, added, removed, ...work };
}

/** The checks that a create makes of a config before any container exists. */
async function checkHost(
  { scope: { addons }, emit }: Context,
  { config, target, engine, ports, isGrowing }: HostRequest,
): Promise<void> {
  const { cluster } = config;
  const nodes = nameNodes(cluster.name, cluster.nodes).filter(({ name }) => target.names.includes(name));
  checkLimitsFit(config, nodes, engine);
  if (isGrowing) {
    rehearsePatches(config, { addons, engine });
    checkPodRanges(config, nodes.length, emit);
  }
  const ofNodes = ports.filter(({ origin }) => origin === "api" || origin === "config");
  const checks = await checkPorts(
    cluster,
    engine,
    [...ofNodes, ...target.closedPorts],
    addonPortKeys(addons, config, engine),
  );
  throwFailures("PORT_IN_USE", checks);
  emitWarnings(checks, emit);
}

async function readVersions(context: Context, { nodes }: Members): Promise<Map<string, KubernetesVersion>> {
  const versions = await context.map(
    nodes,
    async (node, context) =>
      [node.name, parseKubernetesVersion(String(await node.readFile("/kind/version", context)))] as const,
    { limit: NODES_AT_ONCE },
  );
  return new Map(versions);
}

async function nextRecord(
  { scope, provider, signal }: Context,
  { record, attempted, whole, options, callId }: UpdateRequest,
  { config, engine }: { readonly config: Config; readonly engine: EngineInfo },
): Promise<ClusterRecord> {
  const { caCertificates } = config.extensions;
  const keepsCertificates =
    !whole && isDeepStrictEqual(caCertificates, record.config.extensions.caCertificates);
  const [network, certificates] = await Promise.all([
    provider.networks.inspect(networkName(config), { signal }),
    keepsCertificates ? record.certificates : caCertificates && readCertificates(caCertificates),
  ]);
  const env = nextEnvironment(record, {
    cluster: config.cluster,
    hostEnv: whole && scope.env,
    engineProxy: engine.proxy,
    subnets: network?.subnets.map(({ cidr }) => cidr) ?? [],
    directHosts: nodeSettings(scope.addons, config).noProxy,
    formerDirectHosts: nodeSettings(scope.addons, record.config).noProxy,
    nodeEnv: options.nodeEnv,
  });
  // Pods may have written to a volume that a killed update made.
  const mounts = [...(record.mounts ?? []), ...attempted.flatMap(sharedVolumes)];
  return asStored(withAddonVolumes({ ...record, config, env, certificates, mounts }, scope.addons, callId));
}
