import { type Members, membersOf } from "../../parts/cluster/members.ts";
import type { ClusterAccess, NodeFile } from "../../contract/cluster.ts";
import type { Config } from "../../contract/config.ts";
import type { ClusterApi } from "../../parts/kubernetes/api.ts";
import type { Scope } from "../../contract/scope.ts";
import type { CreateOptions } from "../../contract/api.ts";
import type { NodeHandle } from "../../parts/node/handle.ts";
import type { PreparedNode, Provisioning, StartedNode } from "../../lifecycle/provision/node.ts";
import { Session } from "../../parts/node/exec-multiplexer.ts";
import type { EngineInfo, Provider } from "../../contract/provider/index.ts";

/** A result that one step leaves for the steps that need it. */
export class Slot<T> {
  #value: T | undefined;

  get isSet(): boolean {
    return this.#value !== undefined;
  }

  get value(): T {
    if (this.#value === undefined)
      throw new Error("A step read a result without needing the step that sets it");
    return this.#value;
  }

  set value(value: T) {
    this.#value = value;
  }

  clear(): void {
    this.#value = undefined;
  }
}

export interface CreationInput {
  readonly scope: Scope;
  readonly options: CreateOptions;
  readonly cluster: ClusterAccess;
  readonly config: Config;
  readonly provider: Provider;
  readonly engine: EngineInfo;
  readonly addonFiles: readonly NodeFile[];
  /** How many nodes of other clusters run on the engine. */
  readonly otherNodes: number;
}

/** One create in progress: its input, and the results of its steps. */
export interface Creation extends CreationInput {
  readonly setup: Slot<Provisioning>;
  /** The first control plane. Once it is set, the cluster's name belongs to this call. */
  readonly claimed: Slot<string>;
  /** Carries the commands that run in the first control plane. */
  readonly session: Session;
  readonly started: Slot<StartedNode>;
  readonly first: Slot<PreparedNode>;
  readonly others: PreparedNode[];
  readonly balancer: Slot<NodeHandle>;
  readonly api: Slot<ClusterApi>;
}

export function newCreation(input: CreationInput): Creation {
  const claimed = new Slot<string>();
  return {
    ...input,
    setup: new Slot(),
    claimed,
    session: new Session((command, options) =>
      input.provider.containers.exec(claimed.value, command, options),
    ),
    started: new Slot(),
    first: new Slot(),
    others: [],
    balancer: new Slot(),
    api: new Slot(),
  };
}

export function nodesOf({ first, others }: Creation): NodeHandle[] {
  return [first.value, ...others].map(({ handle }) => handle);
}

/** The members that exist once the first control plane and any balancer do. */
export function membersSoFar(creation: Creation): Members {
  const { balancer, cluster } = creation;
  return membersOf(cluster.name, [...nodesOf(creation), ...(balancer.isSet ? [balancer.value] : [])]);
}
