import type { ClusterAccess, Node } from "../contract/cluster.ts";
import type { NodeRole } from "../contract/config.ts";
import type { CallOptions } from "../base/events.ts";
import type { Scope } from "../contract/scope.ts";
import type { ReadyOptions } from "../contract/api.ts";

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
      const { addNode } = await import("../operations/add-node.ts");
      return addNode(cluster, scope, options);
    },
    async removeNode(name, options = {}) {
      const { removeNode } = await import("../operations/remove-node.ts");
      await removeNode(cluster, scope, { ...options, name });
    },
  };
}
