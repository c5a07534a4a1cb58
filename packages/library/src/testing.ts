import * as testing from "@kindred/testing";
import { withOurAddons } from "./addons.ts";
import type { Typed } from "./typed.ts";

export type { TestCluster } from "@kindred/testing";
export type TestClusterOptions = Typed<testing.TestClusterOptions>;

/** Gives a cluster in the state that the set-up leaves, with kindred's own addons on. */
export function acquireCluster(options: TestClusterOptions = {}): Promise<testing.TestCluster> {
  return testing.acquireCluster({ ...options, addons: withOurAddons(options.addons) });
}

/** Deletes the clusters of that name which are not in use, and resolves with their names. */
export function deleteTestClusters(options: TestClusterOptions = {}): Promise<string[]> {
  return testing.deleteTestClusters({ ...options, addons: withOurAddons(options.addons) });
}
