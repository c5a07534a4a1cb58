import type { ClusterAccess, Node } from "../cluster/types.ts";
import type { NodeRole } from "../config/types.ts";
import type { CallOptions } from "../library/events.ts";
import type { Scope } from "../library/scope.ts";
import type { ReadyOptions } from "../library/types.ts";

export interface AddNodeOptions extends CallOptions, ReadyOptions {
  /** Defaults to `worker`. */
  readonly role?: NodeRole | undefined;
  /** How long the node may take to boot. */
  readonly bootTimeoutMs?: number | undefined;
}

export interface RemoveNodeOptions extends CallOptions {
  /** Skips the drain, so pods are killed with the node, whatever their disruption budgets say. */
  readonly force?: boolean | undefined;
  /** How long the drain may take. Defaults to 2 minutes. */
  readonly drainTimeoutMs?: number | undefined;
}

export interface NodeOperations {
  /** Adds a node under the next free name. If that fails or is cancelled, nothing of it is left. */
  addNode(options?: AddNodeOptions): Promise<Node>;
  /** Drains a node, and deletes its Node, container, volume and etcd member. */
  removeNode(name: string, options?: RemoveNodeOptions): Promise<void>;
}

export function nodeOperations(cluster: ClusterAccess, scope: Scope): NodeOperations {
  return {
    async addNode(options = {}) {
      const { addNode } = await import("./add.ts");
      return addNode(cluster, scope, options);
    },
    async removeNode(name, options = {}) {
      const { removeNode } = await import("./remove.ts");
      await removeNode(cluster, scope, { ...options, name });
    },
  };
}
