import { ignoring, type KindredError, messageOf } from "../../base/errors.ts";
import { type CallOptions, emitterOf } from "../../base/events.ts";
import type { ClusterAccess } from "../../contract/cluster.ts";
import type { Config } from "../../contract/config.ts";
import { CLUSTER_LABEL, networkName } from "../../contract/names.ts";
import type { Check, ConfigOptions } from "../../contract/operations.ts";
import type { EngineInfo } from "../../contract/provider/index.ts";
import { type Context, contextOf, type Scope } from "../../kernel/context/context.ts";
import { checkCgroups } from "../../kernel/host/cgroups.ts";
import { checkDisk, checkInotify, checkMemory, recommendedInotify } from "../../kernel/host/capacity.ts";
import { checkPorts } from "../../kernel/host/ports.ts";
import { probeHost } from "../../kernel/host/probe.ts";
import { checkIpv6, checkSubnets } from "../../kernel/host/subnets.ts";
import { loadConfig } from "../../plan/config/load.ts";
import { clusterStatus } from "./status.ts";
import type { DoctorReport } from "./types.ts";

export async function doctor(
  scope: Scope,
  options: ConfigOptions & CallOptions,
  clusterNamed: (name: string) => ClusterAccess,
): Promise<DoctorReport> {
  const config = await loadConfig({ ...options, addons: scope.addons, emit: emitterOf(options) });
  const cluster = clusterNamed(config.cluster.name);
  let context: Context;
  let engine: EngineInfo;
  try {
    context = await contextOf(cluster, scope, options);
    engine = await context.provider.info(context);
  } catch (error) {
    options.signal?.throwIfAborted();
    const { remedy = "Start the engine, or choose another with --provider." } =
      error as Partial<KindredError>;
    return report([{ id: "engine", status: "failed", message: messageOf(error), remedy }]);
  }
  const status = await clusterStatus(cluster, scope, options).catch(
    ignoring("CLUSTER_NOT_FOUND", "CLUSTER_LOST", "NOT_RUNNING", "NO_CONTROL_PLANE"),
  );
  const mode = engine.rootless ? "rootless" : "rootful";
  const message = `${context.provider.name} ${engine.version} (${mode}, ${engine.architecture}), via ${engine.via}`;
  return report([
    { id: "engine", status: "ok", message },
    checkCgroups(engine),
    ...(await checkMachine(context, config, engine)),
    ...(status?.checks ?? []),
  ]);
}

async function checkMachine(context: Context, config: Config, engine: EngineInfo): Promise<Check[]> {
  const { provider } = context;
  const { cluster } = config;
  const listed = await provider.containers.list({ [CLUSTER_LABEL]: "" }, context);
  const ids = listed.map(({ id }) => id);
  const existing = ids.length > 0 ? await provider.containers.inspect(ids, context) : [];
  // A cluster that exists already has its disk space and, while it runs, its memory and ports.
  const own = existing.filter(({ labels }) => labels[CLUSTER_LABEL] === cluster.name);
  const ownRunning = own.filter(({ running }) => running);
  const nodeCount =
    cluster.nodes.length + existing.filter((each) => each.running && !own.includes(each)).length;
  const images = [...cluster.nodes, ...existing].map(({ image }) => image);
  const heldPorts = ownRunning.flatMap(({ ports }) => ports);

  const [probe, network, ports] = await Promise.all([
    probeHost(provider, images, context),
    provider.networks.inspect(networkName(config), context),
    checkPorts(cluster, engine, heldPorts),
  ]);
  const limits = probe.facts
    ? [
        checkInotify(probe.facts, nodeCount, recommendedInotify(nodeCount)),
        checkDisk(probe.facts, own.length > 0 ? 0 : cluster.nodes.length),
      ]
    : ["inotify", "disk"].map((id) => unchecked(id, probe.obstacle));
  const available = ownRunning.length > 0 ? undefined : probe.facts?.availableMemoryBytes;
  return [
    ...limits,
    checkMemory(available ?? engine.memoryBytes, cluster.nodes),
    ...ports,
    ...checkSubnets({
      network,
      configuredSubnet: config.extensions.network.subnet,
      networking: cluster.networking,
      routes: probe.network?.routes,
    }),
    ...checkIpv6(cluster.networking.ipFamily, probe.network),
  ];
}

function unchecked(id: string, obstacle: string): Check {
  return {
    id,
    status: "skipped",
    message: `Not checked, because ${obstacle}`,
    remedy: "Run this again once a cluster exists, or name any local image that has a shell with --image.",
  };
}

function report(checks: readonly Check[]): DoctorReport {
  return { ok: checks.every(({ status }) => status !== "failed"), checks };
}
