export { acquireCluster, deleteTestClusters } from "./clusters.ts";
export type { TestCluster, TestClusterOptions } from "./types.ts";
