import type { CallOptions } from "../../base/events.ts";
import type { ReadyOptions } from "../../contract/operations.ts";

/** Nodes that reach each other, and are cut off from the cluster's other nodes. */
export interface Partition {
  /** Their containers' names, sorted. */
  readonly nodes: readonly string[];
  /** The share of packets that is dropped in each direction, in percent. */
  readonly loss: number;
}

export interface PartitionOptions extends CallOptions {
  /** More than 0. Defaults to 100. */
  readonly loss?: number | undefined;
}

export interface DeletePartitionOptions extends CallOptions, ReadyOptions {
  /** Only these nodes leave their partitions. Without any, all do. */
  readonly nodes?: readonly string[] | undefined;
}

export interface PartitionOperations {
  /** Cuts the nodes and their pods off from all others. A node that was in another partition leaves that. */
  partition(nodes: readonly string[], options?: PartitionOptions): Promise<Partition>;
  partitions(options?: CallOptions): Promise<Partition[]>;
  /** Resolves with the nodes that were in a partition, once each control plane among them has caught up. */
  deletePartition(options?: DeletePartitionOptions): Promise<string[]>;
}
