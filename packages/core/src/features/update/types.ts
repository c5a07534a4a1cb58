import type { CallOptions } from "../../base/events.ts";
import type {
  ConfigOptions,
  CreateOptions,
  KubeconfigOptions,
  ReadyOptions,
  RemoveNodeOptions,
} from "../../contract/operations.ts";

/**
 * With `config`, the cluster is made to match that, and the environment's proxy variables. Without it, only what the
 * other options name is changed. A key of `extensions` that is `false` turns its addon off.
 */
export interface UpdateOptions
  extends
    Omit<ConfigOptions, "name" | "defaultImage">,
    Pick<CreateOptions, "bootTimeoutMs" | "nodeEnv">,
    Pick<RemoveNodeOptions, "drainTimeoutMs">,
    KubeconfigOptions,
    ReadyOptions,
    CallOptions {
  /** Only plans. It rejects as the update would, but gives data that would be lost in the plan's `losses`. */
  readonly dryRun?: boolean | undefined;
  /** Goes on although data is lost, and removes nodes with no drain. */
  readonly force?: boolean | undefined;
  /** Gets the plan before anything changes. */
  readonly onPlan?: ((plan: UpdatePlan) => void) | undefined;
}

export interface UpdatePlan {
  readonly cluster: string;
  /** Empty if the cluster is as asked for. */
  readonly changes: readonly PlannedChange[];
  /** The data that would be deleted, or put out of its pods' reach. */
  readonly losses: readonly string[];
  /** The checkpoints that no rewind can go to afterwards. */
  readonly outdatedCheckpoints: readonly string[];
}

export interface PlannedChange {
  /** Its key in the config, such as `featureGates`, `ingress` or a node's `extraMounts`. Or `proxy`, or `ports`. */
  readonly field: string;
  /** The node whose own setting it is. */
  readonly node?: string;
  /** For people. It quotes no value that may be secret. */
  readonly summary: string;
  /** Empty if nothing restarts. */
  readonly restarts: readonly Restart[];
}

export interface Restart {
  /** Such as `kubelet` or `kube-apiserver`. `container` is the node's own, and so all its pods. */
  readonly what: string;
  /** Absent for what runs apart from the nodes' own programs, such as `kube-proxy`. */
  readonly node?: string;
}

export interface UpdateOperations {
  /**
   * Changes a running cluster and keeps its data, and resolves with what it changed. If that fails, the cluster is put
   * back. Rejects with `UPDATE_REFUSED`, `UPDATE_LOSES_DATA` or `MADE_BY_KIND` before it changes anything.
   */
  update(options?: UpdateOptions): Promise<UpdatePlan>;
}
