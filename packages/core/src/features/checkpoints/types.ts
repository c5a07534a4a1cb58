import type { CallOptions } from "../../base/events.ts";

/** A state of a running cluster that it can be rewound to. It is kept in the cluster's nodes. */
export interface Checkpoint {
  readonly name: string;
  /** In RFC 3339 form. */
  readonly createdAt: string;
  /** How many Kubernetes objects it holds. */
  readonly objects: number;
  /** How many persistent volumes it holds the files of. */
  readonly volumes: number;
}

/** A checkpoint that is damaged, or from a newer kindred. It can only be deleted. */
export interface UnreadableCheckpoint {
  readonly name: string;
  readonly problem: string;
}

export interface CheckpointOptions extends CallOptions {
  /**
   * Fails with `NOT_READY` if the cluster has not come to rest by then. Defaults to 2 minutes. With 0, the cluster
   * is saved as it is.
   */
  readonly waitMs?: number | undefined;
  /** Also fails for a pod that is Pending for good, such as one that no node takes or whose image is missing. */
  readonly ready?: boolean | undefined;
  /**
   * Namespaces whose containers every rewind to it restarts. Those of pods with a claim are first restarted with
   * SIGTERM, so that the checkpoint holds what they save on their way out.
   */
  readonly restart?: readonly string[] | undefined;
}

export interface RewindOptions extends CallOptions {
  /** The checkpoint's name. Defaults to the latest. */
  readonly to?: string | undefined;
  /** Namespaces whose containers are restarted, so that they forget what they have seen. It adds to the checkpoint's. */
  readonly restart?: readonly string[] | undefined;
  /** How long it may take, with the pods that must start again. Defaults to 2 minutes, and more for many changes. */
  readonly timeoutMs?: number | undefined;
  /** Refuses if kubectl's current context is of another cluster. */
  readonly onlyIfCurrent?: boolean | undefined;
}

export interface CheckpointOperations {
  /** Saves the cluster's objects, and the files of its local volumes, in the cluster itself. */
  checkpoint(name: string, options?: CheckpointOptions): Promise<Checkpoint>;
  /** Oldest first, and unreadable ones last. */
  checkpoints(options?: CallOptions): Promise<(Checkpoint | UnreadableCheckpoint)[]>;
  /** Tells whether there was one. Deleting an absent checkpoint succeeds. */
  deleteCheckpoint(name: string, options?: CallOptions): Promise<boolean>;
  /** Puts the running cluster back to a checkpoint, and resolves with that checkpoint. */
  rewind(options?: RewindOptions): Promise<Checkpoint>;
}
