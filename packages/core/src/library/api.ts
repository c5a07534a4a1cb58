import type { Environment } from "../base/environment.ts";
import type { CallOptions } from "../base/events.ts";
import type { Addon } from "../contract/addon.ts";
import type { ClusterAccess, Node } from "../contract/cluster.ts";
import type { Config } from "../contract/config.ts";
import type {
  AddNodeOptions,
  ClusterSummary,
  ConfigOptions,
  CreateOptions,
  ExportedConfig,
  ImageInNodes,
  KubeconfigOptions,
  LoadImagesOptions,
  LoadOptions,
  NeededImages,
  PowerOperations,
  RemoveNodeOptions,
  RenderedConfig,
  StartOptions,
  StopOptions,
} from "../contract/operations.ts";
import type { Provider } from "../contract/provider/contract.ts";
import type { Bytes } from "../contract/provider/engine.ts";
import type { BuildLibrary } from "../features/build/types.ts";
import type { CheckpointOperations } from "../features/checkpoints/types.ts";
import type { ImageCacheLibrary } from "../features/image-cache/types.ts";
import type { PartitionOperations } from "../features/partitions/types.ts";
import type { PortOperations } from "../features/ports/types.ts";
import type { ShellOperations } from "../features/shell/types.ts";
import type { SnapshotLibrary, SnapshotOperations } from "../features/snapshots/types.ts";
import type { DoctorLibrary, StatusOperations } from "../features/status/types.ts";
import type { UpdateOperations } from "../features/update/types.ts";
import type { UpgradeOperations } from "../features/upgrade/types.ts";

export { deletePlugin, installPlugin, listPlugins } from "../features/plugin-store/commands.ts";
export type * from "../features/build/types.ts";
export type * from "../features/checkpoints/types.ts";
export type * from "../features/image-cache/types.ts";
export type * from "../features/partitions/types.ts";
export type * from "../features/ports/types.ts";
export type * from "../features/shell/types.ts";
export type * from "../features/snapshots/types.ts";
export type * from "../features/status/types.ts";
export type * from "../features/update/types.ts";
export type * from "../features/upgrade/types.ts";

export interface KindredOptions {
  /** A provider, or the name of an installed one. Without it, the first engine that answers is used. */
  readonly provider?: Provider | string;
  /** The optional features that configs may turn on. */
  readonly addons?: readonly Addon[];
  /** Where `KUBECONFIG`, `HOME` and the proxy variables are read from. Defaults to `process.env`. */
  readonly env?: Environment;
}

export interface Kindred extends BuildLibrary, DoctorLibrary, ImageCacheLibrary, SnapshotLibrary {
  provider(options?: CallOptions): Promise<Provider>;
  /** Creates a cluster. If that fails or is cancelled, nothing is left, unless `retain` is set. */
  create(options?: CreateOptions): Promise<Cluster>;
  /** A handle on a cluster, which need not exist. The name defaults to `kind`. */
  cluster(name?: string): Cluster;
  /** Every cluster on the engine, made by kindred or by kind, sorted by name. `details` takes a moment longer. */
  list(options?: CallOptions & { readonly details?: boolean }): Promise<ClusterSummary[]>;
  /** The config that the options describe, checked, with defaults filled in and paths absolute. It needs no engine. */
  resolveConfig(options?: ConfigOptions & CallOptions): Promise<Config>;
  /** The kubeadm documents that each node would get, with placeholder addresses. It needs no engine. */
  renderConfig(
    options?: ConfigOptions & CallOptions & { readonly kubernetesVersion?: string },
  ): Promise<RenderedConfig>;
  /** The images that the cluster needs in order to be created with no network. */
  neededImages(options?: ConfigOptions & CallOptions): Promise<NeededImages>;
  /** A JSON Schema of config files, for editors. */
  configSchema(): Promise<object>;
}

/** Disposing of it deletes the cluster, but only if it comes from the `create` that made that cluster. */
export interface Cluster
  extends
    ClusterAccess,
    PowerOperations,
    ShellOperations,
    PortOperations,
    PartitionOperations,
    SnapshotOperations,
    StatusOperations,
    CheckpointOperations,
    UpdateOperations,
    UpgradeOperations,
    AsyncDisposable {
  /** Adds a node under the next free name. If that fails or is cancelled, nothing of it is left. */
  addNode(options?: AddNodeOptions): Promise<Node>;
  /** Drains a node, and deletes its Node, container, volume and etcd member. Rejects with `NODE_HOLDS_VOLUMES`. */
  removeNode(name: string, options?: RemoveNodeOptions): Promise<void>;
  /** Stops one node with no drain, as a failure would. Stopping a stopped node succeeds. */
  stopNode(name: string, options?: StopOptions): Promise<void>;
  /** Resolves once the node has booted or, with `ready`, once it is Ready and its DNS answers. */
  startNode(name: string, options?: StartOptions): Promise<void>;
  /** Copies images from an engine into the nodes. Layers that a node already has are not sent to it. */
  loadImages(references: readonly string[], options?: LoadImagesOptions): Promise<void>;
  /** Copies the images in a docker or OCI archive, plain, gzip or zstd, into the nodes. It is read once. */
  loadImageArchive(archive: string | Uint8Array | Bytes, options?: LoadOptions): Promise<void>;
  /** The images in the nodes, sorted by name. */
  images(options?: LoadOptions): Promise<ImageInNodes[]>;
  /**
   * Removes names from the nodes, and an image with its last tag. An ID removes all its names. Resolves with
   * the references that some node had.
   */
  deleteImages(references: readonly string[], options?: LoadOptions): Promise<string[]>;
  /** A config that makes the cluster as it is now, with its added nodes and ports. Rejects with `MADE_BY_KIND`. */
  exportConfig(options?: CallOptions): Promise<ExportedConfig>;
  /** Merges its entries into a kubeconfig file, and makes it the current context. */
  exportKubeconfig(
    options?: CallOptions & { readonly kubeconfig?: string; readonly internal?: boolean },
  ): Promise<void>;
  /** Collects what it can into the directory, then rejects with `LOGS_INCOMPLETE` if anything failed. */
  exportLogs(directory: string, options?: CallOptions): Promise<void>;
  /** Resolves with the names of the nodes that it removed. Deleting an absent cluster succeeds. */
  delete(options?: CallOptions & KubeconfigOptions): Promise<string[]>;
}
