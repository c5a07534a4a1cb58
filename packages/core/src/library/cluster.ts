import type { Members } from "../cluster/members.ts";
import type { ClusterAccess } from "../cluster/types.ts";
import { imageOperations } from "../images/operations.ts";
import { nodeOperations } from "../nodes/operations.ts";
import { powerOperations } from "../power/operations.ts";
import { snapshotOperations } from "../snapshots/operations.ts";
import type { CallOptions } from "./events.ts";
import type { Scope } from "./scope.ts";
import type { Cluster } from "./types.ts";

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
      const { mergeKubeconfig } = await import("../kubeconfig/files.ts");
      await mergeKubeconfig(
        await access.kubeconfig(options),
        { path: options.kubeconfig, env: scope.env },
        options,
      );
    },
    async exportLogs(directory, options = {}) {
      const { exportLogs } = await import("../logs/export.ts");
      await exportLogs(access, scope, { ...options, directory });
    },
    async delete(options = {}) {
      const { deleteCluster } = await import("../cluster/delete.ts");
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
    const { findMembers } = await import("../cluster/members.ts");
    return findMembers(await scope.provider(options), name, options);
  }

  return {
    name,
    provider: (options) => scope.provider(options),
    async nodes(options = {}) {
      const { listContainers } = await import("../cluster/members.ts");
      return listContainers(await scope.provider(options), name, options);
    },
    internalNodes: async (options = {}) => [...(await members(options)).nodes],
    async config(options = {}) {
      const { readRecord } = await import("../cluster/record.ts");
      return (await readRecord((await members(options)).controlPlane, options))?.config;
    },
    async kubeconfig(options = {}) {
      const { clusterKubeconfig } = await import("../cluster/credentials.ts");
      return clusterKubeconfig(name, await members(options), options);
    },
    async api(options = {}) {
      const { connectApi } = await import("../kubernetes/api.ts");
      return connectApi(await members(options), { signal: options.signal });
    },
  };
}
