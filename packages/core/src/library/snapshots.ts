import type { Scope } from "../contract/scope.ts";
import type { Snapshot, UnreadableSnapshot } from "../contract/snapshot.ts";

/** These need no engine. */
export interface SnapshotLibrary {
  /** Every snapshot in the user's data directory, sorted by name. */
  snapshots(): Promise<(Snapshot | UnreadableSnapshot)[]>;
  /** Tells whether there was one. Deleting an absent snapshot succeeds. */
  deleteSnapshot(name: string): Promise<boolean>;
}

export function snapshotLibrary({ env }: Scope): SnapshotLibrary {
  return {
    snapshots: async () => (await import("../parts/snapshot-store/store.ts")).listSnapshots(env),
    deleteSnapshot: async (name) => (await import("../parts/snapshot-store/store.ts")).deleteSnapshot(env, name),
  };
}
