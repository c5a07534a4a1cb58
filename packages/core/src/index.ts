export type { ErrorCode } from "./base/error-codes.ts";
export { hasCode, KindredError, type KindredErrorOptions } from "./base/errors.ts";
export type { CallOptions, Emit, KindredEvent, StepEnded } from "./base/events.ts";
export type * from "./contract/addon.ts";
export type * from "./contract/addon-command-line.ts";
export type {
  ApiRequest,
  ClusterAccess,
  KubernetesApi,
  KubernetesObject,
  Node,
  NodeFile,
  ObjectReference,
} from "./contract/cluster.ts";
export type * from "./contract/config.ts";
export { OWNER_LABEL, type ContainerRole } from "./contract/names.ts";
export type * from "./contract/operations.ts";
export type { PublishedPort } from "./contract/ports.ts";
export type {
  Provider,
  ProviderErrorCode,
  ProviderFactory,
  ProviderOptions,
} from "./contract/provider/contract.ts";
export type * from "./contract/provider/containers.ts";
export type * from "./contract/provider/engine.ts";
export type * from "./contract/provider/resources.ts";
export type { BuiltInAddon, PluginOptions } from "./kernel/plugins/installation.ts";
export { discoverAddons, type PluginStatus } from "./kernel/plugins/plugin.ts";
export { listProviders, type ProviderStatus } from "./kernel/plugins/providers.ts";
export * from "./library/api.ts";
export { createKindred } from "./library/kindred.ts";
