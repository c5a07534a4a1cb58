import type { CallOptions } from "../base/events.ts";
import type { Addon } from "./addon.ts";
import type { CheckpointOperations } from "./checkpoints.ts";
import type { ClusterAccess } from "./cluster.ts";
import type { ImageLibrary, NodeImageOperations } from "./images.ts";
import type { Config } from "./config.ts";
import type { ContainerRole } from "./names.ts";
import type {
  ConfigOptions,
  DoctorOperations,
  ImageOperations,
  KubeconfigOptions,
  NodeOperations,
  PowerOperations,
  ReadyOptions,
  SnapshotLibrary,
  SnapshotOperations,
} from "./operations.ts";
import type { PortOperations } from "./ports.ts";
import type { Limits, Provider } from "./provider/index.ts";
import type { StatusOperations } from "./status.ts";

export interface KindredOptions {
  /** A provider, or the name of an installed one. Without it, the first engine that answers is used. */
  readonly provider?: Provider | string;
  /** The optional features that configs may turn on. */
  readonly addons?: readonly Addon[];
  /** Where `KUBECONFIG`, `HOME` and the proxy variables are read from. Defaults to `process.env`. */
  readonly env?: Readonly<Record<string, string | undefined>>;
}

export interface Kindred extends DoctorOperations, ImageLibrary, SnapshotLibrary {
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
  /** A JSON Schema of config files, for editors. */
  configSchema(): Promise<object>;
}

export interface RenderedConfig {
  readonly nodes: readonly { readonly name: string; readonly kubeadm: readonly object[] }[];
}

export interface ClusterSummary {
  readonly name: string;
  /** `partial` when only some of its containers run. A paused container does not count as running. */
  readonly state: "running" | "stopped" | "partial";
  /** The API server's URL, with `details`. */
  readonly server?: string | undefined;
  readonly nodes: readonly {
    readonly name: string;
    readonly role: ContainerRole;
    /** False while it is paused. */
    readonly running: boolean;
    readonly paused?: true;
    /** This and the rest come with `details`. */
    readonly image?: string;
    readonly ipv4?: string | undefined;
    readonly ipv6?: string | undefined;
    readonly limits?: Limits | undefined;
  }[];
}

export interface CreateOptions extends ConfigOptions, KubeconfigOptions, ReadyOptions, CallOptions {
  /** Picks the published image of this version, such as `1.34` or `v1.34.11`, in place of `image`. */
  readonly kubernetesVersion?: string;
  /** Restores this snapshot, under the name of the cluster that it was taken from. */
  readonly fromSnapshot?: string;
  /** With `fromSnapshot`, takes the place of a cluster of that name, which comes back if the restore fails. */
  readonly replace?: boolean;
  /** If the cluster exists, starts it if need be. Rejects with `CONFIG_DIFFERS` if it has another config. */
  readonly ifMissing?: boolean;
  /** Keeps the containers of a create that fails, for debugging. */
  readonly retain?: boolean;
  /** Waits up to this long for the control planes to be Ready, and only warns on expiry, as kind does. */
  readonly waitMs?: number;
  /** How long a node may take to boot. */
  readonly bootTimeoutMs?: number;
  /** Boots the nodes and writes their configuration, but does not run kubeadm. */
  readonly stopBeforeKubernetes?: boolean;
  /** Variables to set in every node. */
  readonly nodeEnv?: Readonly<Record<string, string>>;
}

/** Disposing of it deletes the cluster, but only if it comes from the `create` that made that cluster. */
export interface Cluster
  extends
    ClusterAccess,
    ImageOperations,
    NodeImageOperations,
    PowerOperations,
    NodeOperations,
    PortOperations,
    SnapshotOperations,
    StatusOperations,
    CheckpointOperations,
    AsyncDisposable {
  /** Merges its entries into a kubeconfig file, and makes it the current context. */
  exportKubeconfig(
    options?: CallOptions & { readonly kubeconfig?: string; readonly internal?: boolean },
  ): Promise<void>;
  /** Collects what it can into the directory, then rejects with `LOGS_INCOMPLETE` if anything failed. */
  exportLogs(directory: string, options?: CallOptions): Promise<void>;
  /** Resolves with the names of the nodes that it removed. Deleting an absent cluster succeeds. */
  delete(options?: CallOptions & KubeconfigOptions): Promise<string[]>;
}
