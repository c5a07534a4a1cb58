import type { ClusterAccess } from "../cluster/types.ts";
import type { CallOptions } from "../library/events.ts";
import type { Scope } from "../library/scope.ts";
import type { Snapshot } from "./types.ts";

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
      const { takeSnapshot } = await import("./take.ts");
      return takeSnapshot(cluster, scope, { ...options, name });
    },
  };
}
