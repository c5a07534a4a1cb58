import type { ClusterAccess } from "../contract/cluster.ts";
import type { CallOptions } from "../base/events.ts";
import type { Scope } from "../contract/scope.ts";
import type { Snapshot } from "../contract/snapshot.ts";

export interface SnapshotOperations {
  /**
   * Saves the whole cluster, its keys included, in the user's data directory. The cluster is paused
   * meanwhile. Restore it with `create({ fromSnapshot })`.
   */
  snapshot(name: string, options?: CallOptions): Promise<Snapshot>;
}

export function snapshotOperations(cluster: ClusterAccess, scope: Scope): SnapshotOperations {
  return {
    async snapshot(name, options = {}) {
      const { takeSnapshot } = await import("../operations/snapshot.ts");
      return takeSnapshot(cluster, scope, { ...options, name });
    },
  };
}
