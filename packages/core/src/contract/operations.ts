// What the kernel's commands take and give. A feature's own types are in its folder.
import type { CallOptions } from "../base/events.ts";
import type { NodeRole } from "./config.ts";
import type { ContainerRole } from "./names.ts";
import type { Limits } from "./provider/containers.ts";
import type { Provider } from "./provider/contract.ts";

/** The outcome of looking at one thing that a cluster depends on. */
export interface Check {
  /** What was looked at, such as `cgroups` or `ports`. New ones may be added, and one may repeat. */
  readonly id: string;
  /** `failed` stops a cluster from working; `skipped` could not be checked, and the message says why. */
  readonly status: "ok" | "warning" | "failed" | "skipped";
  readonly message: string;
  readonly remedy?: string;
}

export interface AddNodeOptions extends CallOptions, ReadyOptions {
  /** Defaults to `worker`. */
  readonly role?: NodeRole | undefined;
  /** Defaults to the image of the cluster's other nodes of that role. */
  readonly image?: string | undefined;
  /** A limit in cores, such as `1.5` or `500m`. Defaults to what the config's `resources` say. */
  readonly cpus?: number | string | undefined;
  /** A limit such as `2Gi`, or a number of bytes. Defaults likewise. */
  readonly memory?: number | string | undefined;
  /** How long the node may take to boot. */
  readonly bootTimeoutMs?: number | undefined;
}

export interface RemoveNodeOptions extends CallOptions {
  /** Skips the drain, whatever disruption budgets say, and deletes the claims whose volumes lie on the node. */
  readonly force?: boolean | undefined;
  /** How long the drain may take. Defaults to 2 minutes. */
  readonly drainTimeoutMs?: number | undefined;
}

export interface StopOptions extends CallOptions {
  /** How long pods have to exit before they are killed. Defaults to each pod's own grace period. */
  readonly graceMs?: number | undefined;
}

export interface StartOptions extends CallOptions, ReadyOptions, KubeconfigOptions {
  /** How long a node may take to boot. */
  readonly bootTimeoutMs?: number | undefined;
}

/** A config file, the contents of one, or a Cluster document as an object. */
export type ConfigSource =
  | { readonly file: string }
  | { readonly text: string | Uint8Array; readonly label?: string }
  | { readonly object: Readonly<Record<string, unknown>> };

/** A config, and the settings that override it. */
export interface ConfigOptions {
  readonly config?: ConfigSource;
  readonly name?: string;
  /** Replaces every node's image. */
  readonly image?: string;
  /** The image of the nodes for which nothing else names one. */
  readonly defaultImage?: string;
  readonly workers?: number;
  readonly controlPlanes?: number;
  /** Keys of the Extensions document, merged over those in the config. */
  readonly extensions?: Readonly<Record<string, unknown>>;
}

export interface KubeconfigOptions {
  /** The file to change. Defaults to the one that kubectl would use; `false` changes none. */
  readonly kubeconfig?: string | false;
}

export interface ReadyOptions {
  /**
   * Resolve only when the cluster is usable: every node Ready, DNS answering and the default
   * ServiceAccount there. A number is the limit in milliseconds. Rejects with `NOT_READY`.
   */
  readonly ready?: boolean | number;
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

export interface RenderedConfig {
  readonly nodes: readonly { readonly name: string; readonly kubeadm: readonly object[] }[];
}

export interface ExportedConfig {
  /** A Cluster document, and an Extensions document if there is anything to put in it. */
  readonly documents: readonly Readonly<Record<string, unknown>>[];
  /** Passwords and tokens were replaced by `REDACTED`, and must be filled in before use. */
  readonly redacted: boolean;
}

export interface PowerOperations {
  /** Stops the cluster's containers and keeps all its state. Stopping a stopped cluster succeeds. */
  stop(options?: StopOptions): Promise<void>;
  /**
   * Starts whatever of the cluster is stopped or was pruned, and resolves once its API server answers. It renews
   * certificates that have under 30 days left, also in the kubeconfig.
   */
  start(options?: StartOptions): Promise<void>;
}

export interface LoadOptions extends CallOptions {
  /** The names of the nodes to load into. Defaults to all of them. */
  readonly nodes?: readonly string[] | undefined;
}

export interface LoadImagesOptions extends LoadOptions {
  /** The engine that holds the images: a provider, or the name of an installed one. Defaults to the cluster's. */
  readonly from?: Provider | string | undefined;
}

/** One name of an image in a cluster's nodes. */
export interface ImageInNodes {
  /** As a node looks it up, such as `docker.io/library/app:dev`. For an image with no name, its ID. */
  readonly name: string;
  readonly id: string;
  readonly sizeBytes: number;
  /** The nodes on which the name stands for this ID. */
  readonly nodes: readonly string[];
}

/** What a cluster needs in order to be created with no network. */
export interface NeededImages {
  /** Beyond what every node image has. They suit `preload`. */
  readonly nodes: readonly string[];
  readonly engine: readonly string[];
}
