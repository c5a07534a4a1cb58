import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import type { Emit } from "../base/events.ts";
import type { AddonCommand, AddonFlag } from "./addon-command-line.ts";
import type { ClusterAccess, KubernetesApi, Node, NodeFile, ObjectReference } from "./cluster.ts";
import type { ClusterConfig, ExtraPortMapping } from "./config.ts";
import type { Check } from "./operations.ts";
import type { EngineInfo, Provider } from "./provider/index.ts";

/**
 * An optional feature. It is on when its key in the Extensions document is set to anything but `false`.
 * Containers and volumes that it labels with `OWNER_LABEL` are removed with the cluster.
 */
export interface Addon<Settings = unknown> {
  /** Its key in the Extensions document. */
  readonly key: string;
  /** Checks that key's value; any zod schema fits. The result is stored as JSON on each node. */
  readonly schema: StandardSchemaV1<unknown, Settings> & StandardJSONSchemaV1<unknown, Settings>;
  /** It works on a cluster that has no Node and runs no pod. Without this, a config with `apiOnly` may not turn it on. */
  readonly supportsApiOnly?: boolean;
  /** What it changes in every node's configuration. Pure. A user's patches are applied after these. */
  configure?(settings: Settings, cluster: ClusterConfig, network: string): NodeSettings;
  /** The images and host ports that it needs. Pure. */
  needs?(context: Pick<PrepareContext<Settings>, "settings" | "config" | "engine">): AddonNeeds;
  /**
   * Runs before a create or an update changes anything: the place to refuse bad input. The files are on every node
   * before its kubelet first starts, and are copied from there to nodes that are added later.
   */
  prepare?(context: PrepareContext<Settings>): Promise<readonly NodeFile[]>;
  /** `prepare` gives the same files for the same input, so an update may call it to see whether they have changed. */
  readonly isPrepareRepeatable?: boolean;
  /** Runs for each new node once it has booted, before its kubelet starts, and for each node that gets new files. */
  checkNode?(node: Node, context: AddonContext<Settings>): Promise<void>;
  /** Its part in creating a cluster, or in an update that turns it on. A killed update runs them again. */
  readonly steps?: readonly AddonStep<Settings>[];
  /**
   * Gives a running cluster other settings. Without it the steps run again, and the objects that they no longer apply
   * are deleted.
   */
  update?(context: AddonContext<Settings> & { readonly previous: Settings }): Promise<void>;
  /**
   * Runs when an update turns it off, while its objects, files and ports are still there. It must bear a second call,
   * and one after steps that failed. Without it `stop` runs. Then its objects are deleted, and `remove` runs.
   */
  uninstall?(context: AddonContext<Settings>): Promise<void>;
  /** The objects to delete when it is turned off, beyond those that it created with `api().apply` in a hook. */
  objects?(context: AddonContext<Settings>): Promise<readonly ObjectReference[]>;
  /**
   * Names the user's data that would go if it were given the `next` settings or, without any, turned off, as in
   * `the claim default/data`. With any, the update is refused unless it is forced. It changes nothing.
   */
  losses?(
    context: AddonContext<Settings> & { readonly next: Settings | undefined },
  ): Promise<readonly string[]>;
  /** Runs once the API answers again, after a start or a restore. */
  start?(context: AddonContext<Settings>): Promise<void>;
  /**
   * Runs at the same moment as `start`, but also when the addon is off, since its commands may have added something to
   * any cluster. It may only save time: a failure is passed over, and a `plain` cluster skips it.
   */
  speedUpStart?(context: StartContext): Promise<void>;
  /** With `--ready`, resolves once it works. It runs when the cluster is usable, within the same time limit. */
  ready?(context: AddonContext<Settings>): Promise<void>;
  /** Looks at a running cluster for `status` and `doctor`, in well under a second. It changes nothing. */
  check?(context: AddonContext<Settings>): Promise<readonly Check[]>;
  /** Where it answers from the host. A create ends by printing these, and `status` shows them. */
  endpoints?(context: AddonContext<Settings>): Promise<readonly AddonEndpoint[]>;
  /** Runs before a rewind changes anything: the place to start what must follow the objects that it puts back. */
  rewinding?(context: AddonContext<Settings>): Promise<void>;
  /** Runs before the nodes stop. */
  stop?(context: AddonContext<Settings>): Promise<void>;
  /** Runs before the nodes are removed, also when a create is undone, and last when it is turned off. */
  remove?(context: AddonContext<Settings>): Promise<void>;
  /** The contents of its log files, by file name. */
  logs?(context: AddonContext<Settings>): Promise<Readonly<Record<string, string>>>;
  /** Flags that set its key, on each command that takes a config. */
  readonly flags?: readonly AddonFlag[];
  /** Commands that it adds to the command line. */
  readonly commands?: readonly AddonCommand[];
}

export interface AddonEndpoint {
  /** Such as `Registry`. */
  readonly name: string;
  /** As users type it, which for a registry is without a scheme. */
  readonly url: string;
}

export interface AddonNeeds {
  /** Taken from the engine, which pulls them if need be. They are on every node by the `api` milestone. */
  readonly images?: readonly string[];
  /** Those that its pods pull by themselves. They are only listed, for users who prepare to go offline. */
  readonly podImages?: readonly string[];
  /** Those of its own containers on the engine. They too are only listed. */
  readonly engineImages?: readonly string[];
  /** Published by the first control plane, on loopback and over TCP unless they say otherwise. */
  readonly ports?: readonly (Pick<ExtraPortMapping, "containerPort" | "hostPort"> &
    Partial<ExtraPortMapping>)[];
}

export interface NodeSettings {
  readonly kubeletArgs?: Readonly<Record<string, string>>;
  /** TOML merge patches, as in a cluster's `containerdConfigPatches`. */
  readonly containerdConfigPatches?: readonly string[];
  /** Host names that nodes must reach without a proxy. */
  readonly noProxy?: readonly string[];
  /**
   * Paths outside /var, at each of which every node mounts one engine volume. Snapshots hold its files, and checkpoints
   * those of the PersistentVolumes in it. It is removed with the cluster, or when the addon is turned off. A rewind
   * holds a `flock` on the path, so a provisioner that takes that lock never acts on objects that are half put back.
   */
  readonly sharedVolumes?: readonly string[];
}

export interface PrepareContext<Settings> {
  readonly settings: Settings;
  readonly config: ClusterConfig;
  readonly provider: Provider;
  readonly engine: EngineInfo;
  /** The library's environment. Read variables here, not from `process.env`. */
  readonly env: Readonly<Record<string, string | undefined>>;
  /** The name of the cluster's network, which may not exist yet. */
  readonly network: string;
  readonly signal: AbortSignal;
  readonly emit: Emit;
}

export interface AddonContext<Settings> {
  readonly settings: Settings;
  readonly cluster: ClusterAccess;
  readonly provider: Provider;
  /** The library's environment. Read variables here, not from `process.env`. */
  readonly env: Readonly<Record<string, string | undefined>>;
  /** The name of the cluster's network. */
  readonly network: string;
  /** The proxy variables that the nodes have. Their values may hold passwords. */
  readonly proxyEnv: Readonly<Record<string, string>>;
  /** The further certificates that the nodes trust, each as PEM. */
  readonly certificates?: readonly string[] | undefined;
  readonly signal: AbortSignal;
  readonly emit: Emit;
  /** Registers work to do if the create or update that this hook is part of is undone. Otherwise it is never run. */
  readonly onUndo: (action: () => Promise<void>) => void;
}

export interface StartContext extends Pick<
  AddonContext<unknown>,
  "cluster" | "provider" | "signal" | "emit"
> {
  readonly api: KubernetesApi;
}

/** `network`: the network exists. `api`: the API server takes writes. `nodes`: every node has joined. */
export type Milestone = "network" | "api" | "nodes";

export interface AddonStep<Settings> {
  readonly id: string;
  readonly title: string;
  /** Milestones, or the IDs of this addon's other steps. */
  readonly needs: readonly (Milestone | (string & {}))[];
  run(context: AddonContext<Settings>): Promise<void>;
}
