import type { CallOptions } from "../../base/events.ts";

export interface Snapshot {
  readonly name: string;
  /** The name of the cluster that it was taken of, and is restored as. */
  readonly cluster: string;
  readonly provider: string;
  /** In RFC 3339 form. */
  readonly createdAt: string;
  readonly nodes: readonly string[];
  readonly sizeBytes: number;
  /** The directory that holds it. */
  readonly path: string;
}

/** A snapshot that is damaged, or from a newer kindred. It can only be deleted. */
export interface UnreadableSnapshot {
  readonly name: string;
  readonly path: string;
  readonly problem: string;
}

export interface SnapshotOperations {
  /**
   * Saves the whole cluster, its keys included, in the user's data directory. The cluster is paused
   * meanwhile. Restore it with `create({ fromSnapshot })`.
   */
  snapshot(name: string, options?: CallOptions): Promise<Snapshot>;
}

/** These need no engine. */
export interface SnapshotLibrary {
  /** Every snapshot in the user's data directory, sorted by name. */
  snapshots(): Promise<(Snapshot | UnreadableSnapshot)[]>;
  /** Tells whether there was one. Deleting an absent snapshot succeeds. */
  deleteSnapshot(name: string): Promise<boolean>;
}
