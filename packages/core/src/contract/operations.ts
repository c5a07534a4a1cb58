import type { Writable } from "node:stream";
import type { CallOptions } from "../base/events.ts";
import type { Node } from "./cluster.ts";
import type { NodeRole } from "./config.ts";
import type { Bytes, Provider } from "./provider/index.ts";
import type { Snapshot, UnreadableSnapshot } from "./snapshot.ts";

/** The outcome of looking at one thing that a cluster depends on. */
export interface Check {
  /** What was looked at, such as `cgroups` or `ports`. New ones may be added, and one may repeat. */
  readonly id: string;
  /** `failed` stops a cluster from working; `skipped` could not be checked, and the message says why. */
  readonly status: "ok" | "warning" | "failed" | "skipped";
  readonly message: string;
  readonly remedy?: string;
}

export interface DoctorReport {
  /** No check failed. There may still be warnings. */
  readonly ok: boolean;
  readonly checks: readonly Check[];
}

export interface DoctorOperations {
  /**
   * Checks that the engine's machine suits the cluster that the options describe and, if that cluster exists,
   * that it works. It changes and pulls nothing.
   */
  doctor(options?: ConfigOptions & CallOptions): Promise<DoctorReport>;
}

export interface LoadOptions extends CallOptions {
  /** The names of the nodes to load into. Defaults to all of them. */
  readonly nodes?: readonly string[] | undefined;
}

export interface LoadImagesOptions extends LoadOptions {
  /** The engine that holds the images: a provider, or the name of an installed one. Defaults to the cluster's. */
  readonly from?: Provider | string | undefined;
}

export interface ImageOperations {
  /** Copies images from an engine into the nodes. Layers that a node already has are not sent to it. */
  loadImages(references: readonly string[], options?: LoadImagesOptions): Promise<void>;
  /** Copies the images in a docker or OCI archive, plain, gzip or zstd, into the nodes. It is read once. */
  loadImageArchive(archive: string | Uint8Array | Bytes, options?: LoadOptions): Promise<void>;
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

export interface ShellOptions extends CallOptions {
  /** Defaults to the first control plane that runs. */
  readonly node?: string | undefined;
  /** A program and its arguments. Defaults to bash. */
  readonly command?: readonly string[] | undefined;
  readonly stdin?: Bytes | undefined;
  /** Neither output is ended. With a terminal, all goes to `stdout`. */
  readonly stdout: Writable;
  readonly stderr: Writable;
  /** Gives the command a terminal that follows this one's size. `process.stdout` fits. */
  readonly terminal?: Terminal | undefined;
}

export interface Terminal {
  readonly columns: number;
  readonly rows: number;
  on(event: "resize", listener: () => void): unknown;
  off(event: "resize", listener: () => void): unknown;
}

export interface NodeOperations {
  /** Adds a node under the next free name. If that fails or is cancelled, nothing of it is left. */
  addNode(options?: AddNodeOptions): Promise<Node>;
  /** Drains a node, and deletes its Node, container, volume and etcd member. Rejects with `NODE_HOLDS_VOLUMES`. */
  removeNode(name: string, options?: RemoveNodeOptions): Promise<void>;
  /** Stops one node with no drain, as a failure would. Stopping a stopped node succeeds. */
  stopNode(name: string, options?: StopOptions): Promise<void>;
  /** Resolves once the node has booted or, with `ready`, once it is Ready and its DNS answers. */
  startNode(name: string, options?: StartOptions): Promise<void>;
  /** Runs a command in a node, streaming its input and outputs, and resolves with its exit code. */
  shell(options: ShellOptions): Promise<number>;
}

export interface StopOptions extends CallOptions {
  /** How long pods have to exit before they are killed. Defaults to each pod's own grace period. */
  readonly graceMs?: number | undefined;
}

export interface StartOptions extends CallOptions, ReadyOptions, KubeconfigOptions {
  /** How long a node may take to boot. */
  readonly bootTimeoutMs?: number | undefined;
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
