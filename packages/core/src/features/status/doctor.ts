import type { Cancel } from "../../base/cancel.ts";
import { ignoring, type KindredError, messageOf } from "../../base/errors.ts";
import { type CallOptions, emitterOf } from "../../base/events.ts";
import type { ClusterAccess } from "../../contract/cluster.ts";
import type { Config } from "../../contract/config.ts";
import { CLUSTER_LABEL, networkName } from "../../contract/names.ts";
import type { Check, ConfigOptions } from "../../contract/operations.ts";
import type { EngineInfo, Provider } from "../../contract/provider/index.ts";
import type { Scope } from "../../kernel/context/context.ts";
import { clusterStatus } from "./status.ts";
import { checkCgroups } from "../../kernel/host/cgroups.ts";
import { checkDisk, checkInotify, checkMemory, recommendedInotify } from "../../kernel/host/capacity.ts";
import { checkPorts } from "../../kernel/host/ports.ts";
import { probeHost } from "../../kernel/host/probe.ts";
import { checkIpv6, checkSubnets } from "../../kernel/host/subnets.ts";
import { loadConfig } from "../../plan/config/load.ts";
import type { DoctorReport } from "./types.ts";

export async function doctor(
  scope: Scope,
  options: ConfigOptions & CallOptions,
  clusterNamed: (name: string) => ClusterAccess,
): Promise<DoctorReport> {
  const { signal } = options;
  const config = await loadConfig({ ...options, addons: scope.addons, emit: emitterOf(options) });
  let provider: Provider;
  let engine: EngineInfo;
  try {
    provider = await scope.provider(options);
    engine = await provider.info({ signal });
  } catch (error) {
    signal?.throwIfAborted();
    const { remedy = "Start the engine, or choose another with --provider." } =
      error as Partial<KindredError>;
    return report([{ id: "engine", status: "failed", message: messageOf(error), remedy }]);
  }
  const cluster = clusterNamed(config.cluster.name);
  const status = await clusterStatus(cluster, scope, options).catch(
    ignoring("CLUSTER_NOT_FOUND", "CLUSTER_LOST", "NOT_RUNNING", "NO_CONTROL_PLANE"),
  );
  const mode = engine.rootless ? "rootless" : "rootful";
  return report([
    {
      id: "engine",
      status: "ok",
      message: `${provider.name} ${engine.version} (${mode}, ${engine.architecture}), via ${engine.via}`,
    },
    checkCgroups(engine),
    ...(await checkMachine({ provider, engine, config }, { signal })),
    ...(status?.checks ?? []),
  ]);
}

interface Subject {
  readonly provider: Provider;
  readonly engine: EngineInfo;
  readonly config: Config;
}

async function checkMachine({ provider, engine, config }: Subject, options: Cancel): Promise<Check[]> {
  const { cluster } = config;
  const listed = await provider.containers.list({ [CLUSTER_LABEL]: "" }, options);
  const ids = listed.map(({ id }) => id);
  const existing = ids.length > 0 ? await provider.containers.inspect(ids, options) : [];
  // A cluster that exists already has its disk space and, while it runs, its memory and ports.
  const own = existing.filter(({ labels }) => labels[CLUSTER_LABEL] === cluster.name);
  const ownRunning = own.filter(({ running }) => running);
  const nodeCount =
    cluster.nodes.length + existing.filter((each) => each.running && !own.includes(each)).length;

  const [probe, network, ports] = await Promise.all([
    probeHost(
      provider,
      [...cluster.nodes, ...existing].map(({ image }) => image),
      options,
    ),
    provider.networks.inspect(networkName(config), options),
    checkPorts(
      cluster,
      engine,
      ownRunning.flatMap(({ ports }) => ports),
    ),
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
