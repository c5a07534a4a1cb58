import type { Scope } from "../library/scope.ts";
import type { Snapshot, UnreadableSnapshot } from "./types.ts";

/** These need no engine. */
export interface SnapshotLibrary {
  /** Every snapshot in the user's data directory, sorted by name. */
  snapshots(): Promise<(Snapshot | UnreadableSnapshot)[]>;
  /** Tells whether there was one. Deleting an absent snapshot succeeds. */
  deleteSnapshot(name: string): Promise<boolean>;
}

export function snapshotLibrary({ env }: Scope): SnapshotLibrary {
  return {
    snapshots: async () => (await import("./store.ts")).listSnapshots(env),
    deleteSnapshot: async (name) => (await import("./store.ts")).deleteSnapshot(env, name),
  };
}
