export type { CallOptions, Emit, KindredEvent, StepEnded } from "./base/events.ts";
export * from "./contract/addon.ts";
export type * from "./contract/addon-command-line.ts";
export type * from "./contract/api.ts";
export type * from "./contract/checkpoints.ts";
export type {
  ApiRequest,
  ClusterAccess,
  KubernetesApi,
  KubernetesObject,
  Node,
  NodeFile,
} from "./contract/cluster.ts";
export type * from "./contract/config.ts";
export type * from "./contract/images.ts";
export { CLUSTER_LABEL, OWNER_LABEL, type ContainerRole } from "./contract/names.ts";
export type * from "./contract/operations.ts";
export type * from "./contract/ports.ts";
export * from "./contract/provider/index.ts";
export type * from "./contract/snapshot.ts";
export type * from "./contract/status.ts";
export { createKindred } from "./library/kindred.ts";
export { createWithFixedAddress, type FixedAddressOptions } from "./kernel/network/fixed-address.ts";
export * from "./kernel/plugins/index.ts";
