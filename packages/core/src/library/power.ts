import type { ClusterAccess } from "../contract/cluster.ts";
import type { CallOptions } from "../base/events.ts";
import type { Scope } from "../contract/scope.ts";
import type { ReadyOptions } from "../contract/api.ts";

export interface StopOptions extends CallOptions {
  /** How long pods have to exit before they are killed. Defaults to 3 seconds. */
  readonly graceMs?: number | undefined;
}

export interface StartOptions extends CallOptions, ReadyOptions {
  /** How long a node may take to boot. */
  readonly bootTimeoutMs?: number | undefined;
}

export interface PowerOperations {
  /** Stops the cluster's containers and keeps all its state. Stopping a stopped cluster succeeds. */
  stop(options?: StopOptions): Promise<void>;
  /** Starts whatever of the cluster is stopped, and resolves once its API server answers. */
  start(options?: StartOptions): Promise<void>;
}

export function powerOperations(cluster: ClusterAccess, scope: Scope): PowerOperations {
  return {
    async stop(options = {}) {
      const { stopCluster } = await import("../operations/stop.ts");
      await stopCluster(cluster, scope, options);
    },
    async start(options = {}) {
      const { startCluster } = await import("../operations/start/start.ts");
      await startCluster(cluster, scope, options);
    },
  };
}
