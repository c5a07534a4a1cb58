import { type CallOptions, type Emit, emitterOf } from "../../base/events.ts";
import { Work } from "../../base/work.ts";
import type { Addon } from "../../contract/addon.ts";
import type { ClusterAccess, ClusterRecord, Node, NodeFile } from "../../contract/cluster.ts";
import type { Config, NodeConfig } from "../../contract/config.ts";
import type { Check } from "../../contract/operations.ts";
import type { AddedPort } from "../../contract/ports.ts";
import type {
  ContainerSpec,
  ContainerSummary,
  EngineInfo,
  Network,
  Provider,
} from "../../contract/provider/index.ts";
import type { Members } from "../cluster/members.ts";
import type { Note } from "../cluster/notes.ts";
import type { ClusterApi } from "../kubernetes/api.ts";
import type { NodeHandle } from "../node/handle.ts";

/** What every command of one library instance shares. */
export interface Scope {
  /** The chosen provider, detected on first use if none was given. */
  provider(options?: CallOptions): Promise<Provider>;
  readonly addons: readonly Addon[];
  /** Loads the features' hooks, which a quick command never needs. */
  features(): Promise<readonly Hooks[]>;
  /** Where `KUBECONFIG`, `HOME`, `XDG_DATA_HOME` and the proxy variables are read from. */
  readonly env: Readonly<Record<string, string | undefined>>;
}

export interface ContextParts {
  readonly scope: Scope;
  readonly provider: Provider;
  readonly cluster: ClusterAccess;
  readonly signal?: AbortSignal | undefined;
  readonly emit: Emit;
}

/** Work on one cluster. */
export class Context extends Work {
  readonly scope: Scope;
  readonly provider: Provider;
  readonly cluster: ClusterAccess;

  constructor(parts: ContextParts) {
    super(parts);
    this.scope = parts.scope;
    this.provider = parts.provider;
    this.cluster = parts.cluster;
  }

  /** Gives each feature its turn, in the library's order, and resolves with the answers. */
  async hooks<Answer>(
    call: (hooks: Hooks) => Answer | Promise<Answer> | undefined,
  ): Promise<NonNullable<Answer>[]> {
    const answers: NonNullable<Answer>[] = [];
    for (const hooks of await this.scope.features()) {
      const answer = await call(hooks);
      if (answer != null) answers.push(answer);
    }
    return answers;
  }
}

/** For a command that only looks at a cluster, and so takes no lock. */
export async function contextOf(
  cluster: ClusterAccess,
  scope: Scope,
  options: CallOptions,
): Promise<Context> {
  const provider = await scope.provider(options);
  return new Context({ scope, provider, cluster, signal: options.signal, emit: emitterOf(options) });
}

/** Work that changes a cluster. `runOperation` gives it, and holds the cluster's lock meanwhile. */
export interface Run extends Context {
  /** The operation, as users type it, such as `create node`. */
  readonly command: string;
  /** Labels the containers that this call makes. */
  readonly callId: string;
  /** A create was killed after its cluster was complete, and before it wrote the kubeconfig. */
  readonly followsKilledCreate: boolean;
  /** Says that what the call makes is complete. If it is killed before this, the next call clears that away. */
  markComplete(): Promise<void>;
  /** If the call is killed during `create`, the next one waits for that container to appear. */
  readonly whileCreating: <T>(name: string, create: () => Promise<T>) => Promise<T>;
  /** From now on, the call fails at once if one of these stops or goes, rather than wait for it. */
  readonly watch: (nodes: readonly NodeHandle[]) => void;
  /** Registers work for after a failure, latest first. Call it before making the change, in case that is cut short. */
  readonly onUndo: (undo: (run: Run) => Promise<unknown>) => void;
  /** Registers work for the end of the call, whatever its outcome. It comes after any undo. */
  readonly defer: (release: (run: Run) => Promise<unknown>) => void;
  /** Has the cluster added to the kubeconfig, once all else has succeeded. */
  readonly addToKubeconfig: (live: LiveCluster) => void;
  /** Registers the removal of a cluster that this call replaces. That cannot be undone, so it comes last of all. */
  readonly removeReplacedLast: (remove: (run: Run) => Promise<void>) => void;
}

/** A cluster whose API answers. */
export interface LiveCluster {
  readonly members: Members;
  readonly api: ClusterApi;
}

/** How a feature takes part in commands that are not its own. `library/features.ts` lists the features. */
export interface Hooks {
  /** A create is about to make its first container. This is the place to read the user's files, and to refuse. */
  prepareCreate?(run: Run, config: Config): Promise<CreateContribution | undefined>;

  /** An update is being planned, perhaps only to be printed. This is the place to read the user's files, and to refuse. */
  prepareUpdate?(context: Context, event: UpdateEvent): Promise<UpdateContribution | undefined>;

  /** An update closes a port that `helpers` gave. The feature opens it again if the update is undone. */
  closePort?(run: Run, port: AddedPort): Promise<void>;

  /** May change the spec of a node that a create or `create node` is about to make, but not of a restored or remade one. */
  editNewNode?(run: Run, spec: ContainerSpec, record: ClusterRecord): Promise<ContainerSpec>;

  /** Files for a new node, which are written while it boots. */
  nodeFiles?(node: NodeConfig): readonly NodeFile[];

  /** A new node has booted, and its kubelet waits for this. Writes to `node` spare the user's mounts. */
  configureNode?(
    run: Run,
    node: Node,
    record: ClusterRecord,
  ): Promise<{ readonly restartContainerd: boolean } | undefined>;

  /** New nodes are configured, in a create or in `create node`. In a create this runs beside kubeadm. */
  nodesAdded?(run: Run, event: NodesEvent): Promise<void>;

  /** Gives a change to CoreDNS's config, which a create, a start or a rewind is about to write. It may be made twice. */
  editCorefile?(context: Context, event: CorefileEvent): Promise<((corefile: string) => string) | undefined>;

  /** A start is about to boot these nodes. Some may be running already. */
  nodesStarting?(run: Run, nodes: readonly NodeHandle[]): Promise<void>;

  /** Nodes have booted again, after a start or a restore. Their files are saved against a prune after this. */
  nodesStarted?(run: Run, event: NodesEvent): Promise<void>;

  /** The API answers again after a cluster's start or restore, and `nodesStarted` is over. All features run at once. */
  apiStarted?(run: Run, live: LiveCluster, event: StartEvent): Promise<void>;

  /** The last part of a start or a restore, so that a failure here keeps nothing else from starting. */
  startEnding?(run: Run, nodes: readonly NodeHandle[]): Promise<void>;

  /** All of a cluster's nodes are about to stop. A stop must work in any state, so a failure should only warn. */
  clusterStopping?(context: Context, record: ClusterRecord): Promise<void>;

  /** A node's removal has been checked, and nothing has changed yet. A feature may still refuse. */
  nodeRemoving?(run: Run, event: RemovalEvent): Promise<void>;

  /** The node with this container name is being removed from a cluster that stays. Its container may be gone. */
  nodeRemoved?(run: Run, name: string): Promise<void>;

  /** The feature's own containers, which the kernel stops and sets aside with the cluster, and notes against a prune. */
  helpers?(context: Context): Promise<readonly Helper[]>;

  /** A start has found that a noted helper was pruned. The feature whose labels it has makes it again, stopped. */
  helperPruned?(run: Run, note: Note): Promise<void>;

  /** What a snapshot must hold of the feature, beyond the nodes' files. */
  save?(run: Run): Promise<SavedState>;

  /** A restore has the nodes' images, and has changed nothing yet. This is the place to refuse. */
  prepareRestore?(run: Run, config: Config): Promise<void>;

  /** A restore has made the nodes, and `saved` is what `save` gave. The hooks of a start follow. */
  restore?(run: Run, event: RestoreEvent): Promise<void>;

  /** A checkpoint is being saved. The answer names the containers that come and go with the cluster's objects. */
  checkpointing?(run: Run): Promise<readonly string[]>;

  /** The names of the checkpoints that a rewind can still go to. */
  checkpointNames?(context: Context, members: Members, record: ClusterRecord): Promise<readonly string[]>;

  /** A rewind has chosen its checkpoint, and has changed nothing yet. */
  rewinding?(run: Run, members: Members): Promise<void>;

  /** A rewind has put the objects and volumes back. `containers` is what `checkpointing` gave. */
  rewound?(run: Run, containers: readonly string[]): Promise<void>;

  /**
   * Adds what the feature has changed since the create to the config that would make the cluster as it is now.
   * `names` has the container's name for each of the config's nodes.
   */
  describeConfig?(context: Context, config: Config, names: readonly string[]): Promise<Config>;

  /** Looks at a running cluster for `status` and `doctor`. It changes nothing. */
  check?(context: Context, members: Members): Promise<readonly Check[]>;
}

/** A feature's part in one create. */
export interface CreateContribution {
  /** What the cluster's record keeps, for the nodes that are added later too. */
  readonly record?: Pick<ClusterRecord, "certificates" | "mounts">;
  /** Runs once every node has joined, and the addons' steps are over. */
  finish?(run: Run, live: LiveCluster): Promise<void>;
}

export interface UpdateEvent {
  readonly live: LiveCluster;
  readonly from: Config;
  readonly to: Config;
  /** A whole config was given, so the files that it names count as they are now. */
  readonly readsFiles: boolean;
  /** An earlier update did not finish, so the cluster may hold more than `from` says. */
  readonly followsKill: boolean;
}

/** A feature's change to the cluster's objects, in one update. */
export interface UpdateContribution {
  /** The key of the config that asks for it. */
  readonly field: string;
  readonly summary: string;
  /** The user's data that `finish` deletes. */
  readonly losses: readonly string[];
  /** Runs once the nodes and the addons are as asked for, and registers its own undo. */
  apply(run: Run, live: LiveCluster): Promise<void>;
  /** Runs once the update can no longer be undone. */
  finish(run: Run, live: LiveCluster): Promise<void>;
}

export interface CorefileEvent {
  readonly controlPlane: Node;
  /** The Corefile is as kubeadm wrote it, so no user has edited it yet. */
  readonly isNew: boolean;
}

export interface StartEvent {
  readonly record: ClusterRecord;
  /** How long the caller allows for a wait on the cluster. */
  readonly timeoutMs: number;
}

export interface NodesEvent {
  readonly nodes: readonly NodeHandle[];
  /** Absent if kind made the cluster. */
  readonly record: ClusterRecord | undefined;
}

export interface RemovalEvent {
  /** The name of its container, which may be gone. */
  readonly name: string;
  /** The control plane in which the removal runs its commands. */
  readonly through: Node;
  readonly willDrain: boolean;
}

/** A container that holds no data. */
export interface Helper {
  readonly container: ContainerSummary;
  /** The host port that it opens for a node. */
  readonly port?: AddedPort;
}

/** The features' fields in a snapshot's manifest. */
export interface SavedState {
  readonly ports?: readonly AddedPort[] | undefined;
}

export interface RestoreEvent {
  readonly saved: SavedState;
  readonly nodes: readonly NodeHandle[];
  readonly record: ClusterRecord;
  readonly placement: { readonly engine: EngineInfo; readonly network: Network };
}
