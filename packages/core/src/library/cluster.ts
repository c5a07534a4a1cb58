import type { Members } from "../parts/cluster/members.ts";
import type { ClusterAccess } from "../contract/cluster.ts";
import { imageOperations } from "./images.ts";
import { nodeOperations } from "./nodes.ts";
import { powerOperations } from "./power.ts";
import { snapshotOperations } from "./snapshot.ts";
import type { CallOptions } from "../base/events.ts";
import type { Scope } from "../contract/scope.ts";
import type { Cluster } from "../contract/api.ts";

// Each operation imports its code on first use, so that a quick command stays quick.

export function clusterHandle(scope: Scope, name: string): Cluster {
  const access = clusterAccess(scope, name);
  const cluster: Cluster = {
    ...access,
    ...imageOperations(access, scope),
    ...powerOperations(access, scope),
    ...nodeOperations(access, scope),
    ...snapshotOperations(access, scope),
    async exportKubeconfig(options = {}) {
      const { mergeKubeconfig } = await import("../parts/kubeconfig/files.ts");
      await mergeKubeconfig(
        await access.kubeconfig(options),
        { path: options.kubeconfig, env: scope.env },
        options,
      );
    },
    async exportLogs(directory, options = {}) {
      const { exportLogs } = await import("../lifecycle/logs/export.ts");
      await exportLogs(access, scope, { ...options, directory });
    },
    async delete(options = {}) {
      const { deleteCluster } = await import("../lifecycle/teardown.ts");
      return deleteCluster(access, scope, options);
    },
    async [Symbol.asyncDispose]() {
      await cluster.delete();
    },
  };
  return cluster;
}

function clusterAccess(scope: Scope, name: string): ClusterAccess {
  async function members(options: CallOptions): Promise<Members> {
    const { findMembers } = await import("../parts/cluster/members.ts");
    return findMembers(await scope.provider(options), name, options);
  }

  return {
    name,
    provider: (options) => scope.provider(options),
    async nodes(options = {}) {
      const { listContainers } = await import("../parts/cluster/members.ts");
      return listContainers(await scope.provider(options), name, options);
    },
    internalNodes: async (options = {}) => [...(await members(options)).nodes],
    async config(options = {}) {
      const { readRecord } = await import("../parts/cluster/record.ts");
      return (await readRecord((await members(options)).controlPlane, options))?.config;
    },
    async kubeconfig(options = {}) {
      const { clusterKubeconfig } = await import("../parts/cluster/credentials.ts");
      return clusterKubeconfig(name, await members(options), options);
    },
    async api(options = {}) {
      const { connectApi } = await import("../parts/kubernetes/api.ts");
      return connectApi(await members(options), { signal: options.signal });
    },
  };
}
