import { hasCode } from "../base/errors.ts";
import type { CallOptions } from "../base/events.ts";
import type { ClusterAccess } from "../contract/cluster.ts";
import { contextOf, type Scope } from "../kernel/context/context.ts";
import type { Members } from "../kernel/cluster/members.ts";
import type { Cluster } from "./api.ts";

// Each operation imports its code on first use, so that a quick command stays quick.

export function clusterHandle(scope: Scope, name: string): Cluster {
  const access = clusterAccess(scope, name);
  const cluster: Cluster = {
    ...access,
    loadImages: async (references, options = {}) =>
      (await import("../kernel/commands/images.ts")).loadImages(access, scope, {
        ...options,
        references,
      }),
    loadImageArchive: async (archive, options = {}) =>
      (await import("../kernel/commands/images.ts")).loadImageArchive(access, scope, {
        ...options,
        archive,
      }),
    images: async (options = {}) =>
      (await import("../kernel/commands/images.ts")).listImages(access, options),
    deleteImages: async (references, options = {}) =>
      (await import("../kernel/commands/images.ts")).deleteImages(access, scope, {
        ...options,
        references,
      }),
    stop: async (options = {}) =>
      (await import("../kernel/commands/stop.ts")).stopCluster(access, scope, options),
    start: async (options = {}) =>
      (await import("../kernel/commands/start/start.ts")).startCluster(access, scope, options),
    addNode: async (options = {}) =>
      (await import("../kernel/commands/add-node.ts")).addNode(access, scope, options),
    removeNode: async (name, options = {}) =>
      (await import("../kernel/commands/remove-node.ts")).removeNode(access, scope, { ...options, name }),
    stopNode: async (name, options = {}) =>
      (await import("../kernel/commands/stop.ts")).stopOneNode(access, scope, { ...options, name }),
    startNode: async (name, options = {}) =>
      (await import("../kernel/commands/start/start.ts")).startOneNode(access, scope, { ...options, name }),
    shell: async (options) => (await import("../features/shell/shell.ts")).runShell(access, scope, options),
    ports: async (options = {}) =>
      (await import("../features/ports/commands.ts")).listPorts(access, scope, options),
    addPort: async (options) =>
      (await import("../features/ports/commands.ts")).addPort(access, scope, options),
    removePort: async (hostPort, options = {}) =>
      (await import("../features/ports/commands.ts")).removePort(access, scope, { ...options, hostPort }),
    partition: async (nodes, options = {}) =>
      (await import("../features/partitions/commands.ts")).createPartition(access, scope, {
        ...options,
        nodes,
      }),
    partitions: async (options = {}) =>
      (await import("../features/partitions/commands.ts")).listPartitions(access, scope, options),
    deletePartition: async (options = {}) =>
      (await import("../features/partitions/commands.ts")).deletePartition(access, scope, options),
    async status(options = {}) {
      // The engine is looked for while the code loads.
      const [{ clusterStatus }] = await Promise.all([
        import("../features/status/status.ts"),
        scope.provider(options),
      ]);
      return clusterStatus(access, scope, options);
    },
    exportConfig: async (options = {}) =>
      (await import("../kernel/commands/get-config.ts")).exportConfig(access, scope, options),
    snapshot: async (name, options = {}) =>
      (await import("../features/snapshots/take.ts")).takeSnapshot(access, scope, { ...options, name }),
    checkpoint: async (name, options = {}) =>
      (await import("../features/checkpoints/commands.ts")).createCheckpoint(access, scope, {
        ...options,
        name,
      }),
    checkpoints: async (options = {}) =>
      (await import("../features/checkpoints/commands.ts")).listCheckpoints(access, options),
    deleteCheckpoint: async (name, options = {}) =>
      (await import("../features/checkpoints/commands.ts")).deleteCheckpoint(access, scope, {
        ...options,
        name,
      }),
    rewind: async (options = {}) =>
      (await import("../features/checkpoints/rewind/rewind.ts")).rewindCluster(access, scope, options),
    update: async (options = {}) =>
      (await import("../features/update/update.ts")).updateCluster(access, scope, options),
    upgrade: async (options) =>
      (await import("../features/upgrade/upgrade.ts")).upgradeCluster(access, scope, options),
    delete: async (options = {}) =>
      (await import("../kernel/commands/delete.ts")).deleteCluster(access, scope, options),
    exportLogs: async (directory, options = {}) =>
      (await import("../kernel/logs/export.ts")).exportLogs(
        await contextOf(access, scope, options),
        directory,
      ),
    async exportKubeconfig(options = {}) {
      const { mergeKubeconfig } = await import("../kernel/kubeconfig/files.ts");
      const { withEngineRecord } = await import("../kernel/cluster/engine-record.ts");
      await mergeKubeconfig(
        await withEngineRecord(await access.kubeconfig(options), await scope.provider(options), options),
        { path: options.kubeconfig, env: scope.env },
        options,
      );
    },
    // Only the call that made a cluster may delete it at the end of a scope.
    [Symbol.asyncDispose]: () => Promise.resolve(),
  };
  // A delete asks the other engine itself, as it must know whether to keep the kubeconfig's entries.
  return { ...explainingAbsence(cluster, scope), delete: cluster.delete.bind(cluster) };
}

/** A cluster is unknown after `docker context use` and the like. Each method then says which engine it was made on. */
function explainingAbsence(cluster: Cluster, scope: Scope): Cluster {
  async function explain(error: unknown): Promise<never> {
    if (!hasCode(error, "CLUSTER_NOT_FOUND")) throw error;
    const { namingOtherEngine } = await import("../kernel/cluster/engine-record.ts");
    const inUse = { provider: await scope.provider(), target: { env: scope.env } };
    throw await namingOtherEngine(error, cluster.name, inUse);
  }
  const methods = Object.entries(cluster).flatMap(([name, method]: [string, unknown]) =>
    isMethod(method) ? [[name, (...args: unknown[]) => method(...args).catch(explain)] as const] : [],
  );
  return { ...cluster, ...Object.fromEntries(methods) };
}

function isMethod(member: unknown): member is (...args: unknown[]) => Promise<unknown> {
  return typeof member === "function";
}

function clusterAccess(scope: Scope, name: string): ClusterAccess {
  async function members(options: CallOptions): Promise<Members> {
    const { findMembers } = await import("../kernel/cluster/members.ts");
    return findMembers(await scope.provider(options), name, options);
  }

  return {
    name,
    provider: (options) => scope.provider(options),
    async nodes(options = {}) {
      const { listContainers } = await import("../kernel/cluster/members.ts");
      return listContainers(await scope.provider(options), name, options);
    },
    internalNodes: async (options = {}) => [...(await members(options)).nodes],
    async config(options = {}) {
      const { readRecord } = await import("../kernel/cluster/record.ts");
      return (await readRecord((await members(options)).controlPlane, options))?.config;
    },
    async kubeconfig(options = {}) {
      const { clusterKubeconfig } = await import("../kernel/cluster/credentials.ts");
      return clusterKubeconfig(name, await members(options), options);
    },
    async api(options = {}) {
      const { connectApi } = await import("../kernel/kubernetes/api.ts");
      return connectApi(await members(options), { signal: options.signal });
    },
  };
}
