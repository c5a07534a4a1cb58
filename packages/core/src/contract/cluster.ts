import type { Cancel } from "../base/cancel.ts";
import type { CallOptions } from "../base/events.ts";
import type { Config } from "./config.ts";
import type { ContainerRole } from "./names.ts";
import type { Attachment, Command, CommandResult, Mount, Provider } from "./provider/index.ts";

/** A container of a cluster: a place to run commands. Its fields are as they were when it was listed. */
export interface Node {
  readonly name: string;
  readonly role: ContainerRole;
  readonly image: string;
  readonly running: boolean;
  /** The cluster's network, and the node's addresses on it. */
  readonly network: Attachment;
  /** Waits until the node has booted, then resolves with any exit code. */
  exec(command: Command, options?: Cancel): Promise<CommandResult>;
  /** Like `exec`, but resolves with the output and rejects with `COMMAND_FAILED` unless it exits 0. */
  run(command: Command, options?: Cancel): Promise<string>;
  /** Rejects with `NOT_FOUND`. It also works on a node that is stopped or does not boot. */
  readFile(path: string, options?: Cancel): Promise<Buffer>;
  /** Creates missing directories, and leaves existing ones as they are. */
  writeFiles(files: readonly NodeFile[], options?: Cancel): Promise<void>;
  /** What the node has printed on its console. */
  serialLog(options?: Cancel): Promise<string>;
}

export interface NodeFile {
  /** Absolute. */
  readonly path: string;
  readonly content: string | Uint8Array;
  /** Defaults to 0o644. */
  readonly mode?: number;
}

/** A cluster as addons see it. The engine is asked afresh on each call. */
export interface ClusterAccess {
  readonly name: string;
  provider(options?: Cancel): Promise<Provider>;
  /** Its containers, the API balancer included, sorted by name. Empty if there is no such cluster. */
  nodes(options?: Cancel): Promise<Node[]>;
  /** Its Kubernetes nodes, control planes first. Rejects with `CLUSTER_NOT_FOUND`. */
  internalNodes(options?: Cancel): Promise<Node[]>;
  /** What it was created from, or `undefined` if kind made it. */
  config(options?: Cancel): Promise<Config | undefined>;
  /** An administrator's kubeconfig. With `internal`, it is for use on the cluster's network. */
  kubeconfig(options?: CallOptions & { readonly internal?: boolean }): Promise<string>;
  /** Connects to its API server as an administrator. */
  api(options?: Cancel): Promise<KubernetesApi>;
}

/** Just enough of a Kubernetes client to set a cluster up. */
export interface KubernetesApi {
  /**
   * Resolves with the parsed reply. Rejects with `NOT_FOUND` for status 404, `CONFLICT` for 409,
   * `API_ERROR` for any other failure status, and `API_UNREACHABLE` when there is no reply.
   */
  request(request: ApiRequest, options?: Cancel): Promise<unknown>;
  /**
   * Applies the objects on the server, in turn. Namespaces and CRDs go first, and their kinds are awaited. It waits
   * up to 3 minutes for a webhook that does not answer, and for a kind that a workload among them may define.
   */
  apply(objects: readonly KubernetesObject[], options?: Cancel): Promise<void>;
}

export interface ApiRequest {
  /** Defaults to GET. */
  readonly method?: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  readonly path: string;
  /** Bytes of UTF-8 are sent as they are, and anything else as JSON. */
  readonly body?: unknown;
  /** Defaults to a JSON merge patch for PATCH, and to JSON otherwise. */
  readonly contentType?: string;
}

export interface KubernetesObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: {
    readonly name: string;
    readonly namespace?: string;
    readonly [field: string]: unknown;
  };
  readonly [field: string]: unknown;
}

/** What tells one object from all others. Any object will do as its own reference. */
export interface ObjectReference {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { readonly name: string; readonly namespace?: string | undefined };
}

/** What kindred must remember about a cluster. Every node holds a copy, since it may hold secrets. */
export interface ClusterRecord {
  readonly config: Config;
  /** The variables that every node is given. */
  readonly env: Readonly<Record<string, string>>;
  /** The files that addons put on every node. */
  readonly addonFiles: readonly AddonFile[];
  /** What the files of `caCertificates` held, each certificate as PEM. */
  readonly certificates?: readonly string[] | undefined;
  /** What addons and features mount in every node. A named volume with labels is made when a node needs it. */
  readonly mounts?: readonly Mount[] | undefined;
  /** Counts the updates and upgrades that changed the cluster's objects. No rewind may cross one. Absent is 0. */
  readonly generation?: number | undefined;
}

export interface AddonFile {
  readonly path: string;
  readonly mode?: number | undefined;
  /** The key of its addon. This and `sha256` are absent from the records of early releases. */
  readonly addon?: string | undefined;
  /** Of the content that the addon gave. */
  readonly sha256?: string | undefined;
}
