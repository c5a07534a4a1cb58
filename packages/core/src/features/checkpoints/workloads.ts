import type { Cancel } from "../../base/cancel.ts";
import { mapConcurrently } from "../../base/concurrency.ts";
import type { Node } from "../../contract/cluster.ts";
import {
  type Holdings,
  restoreVolumes,
  retirePods,
  sweepNode,
} from "./store/node-state.ts";
import type { SavedNode } from "./store/store.ts";
import { mayWriteVolumes } from "./store/volumes.ts";
import type { Etcd } from "./etcd/client.ts";
import { isIn } from "./etcd/objects.ts";
import { type Pod, podOf } from "./etcd/pods.ts";
import type { Session } from "../../kernel/kubernetes/session.ts";
import { isLost, isScheduledWork, needsKubelet, type Situation } from "./rules.ts";
import { refreshPods } from "./stale-pods.ts";
import type { Waiting } from "./wording.ts";
import { releaseLeases } from "./writes.ts";

export const NODES_AT_ONCE = 8;

/** A node, with what the checkpoint has of it. */
export interface Machine {
  readonly node: Node;
  readonly saved: SavedNode;
  readonly holdings: Holdings;
}

export interface WorkloadScope {
  readonly etcd: Etcd;
  readonly api: Session;
  readonly saved: Situation["saved"];
  readonly machines: readonly Machine[];
  /** Namespaces whose containers are restarted in any case. */
  readonly restart: readonly string[];
}

interface Round {
  readonly isFirstRound: boolean;
  /** The pods that it removed or put back. */
  readonly moved: readonly Pod[];
  /** The keys of the ConfigMaps and Secrets that it changed. */
  readonly settings: ReadonlySet<string>;
}

/** The checkpoint's pods on real nodes, and what a rewind does to their containers and files. */
export class Workloads {
  readonly realNodes: ReadonlySet<string>;
  readonly #scope: WorkloadScope;
  /** By key, as the checkpoint has them. */
  readonly #pods = new Map<string, Pod>();
  /** Containers that were removed from pods, whose status may not say so yet. */
  readonly #removed = new Set<string>();
  #hasTouchedPods = false;

  constructor(scope: WorkloadScope) {
    this.#scope = scope;
    this.realNodes = new Set(scope.machines.map(({ saved }) => saved.nodeName));
    for (const { key, value } of scope.saved.values()) {
      const pod = isIn("pods", key) ? podOf(value) : undefined;
      if (pod && (pod.node === "" || this.realNodes.has(pod.node)) && !pod.isMirror) this.#pods.set(key, pod);
    }
  }

  get hasTouchedPods(): boolean {
    return this.#hasTouchedPods;
  }

  /** Whether the key is of a pod that a kubelet runs, or may come to run. */
  runs(key: string): boolean {
    return this.#pods.get(key)?.hasEnded === false;
  }

  /** Takes pods out of the API and off their nodes, so that they can be put back under the same UIDs. */
  async retire(keys: readonly string[], options: Cancel): Promise<void> {
    const { etcd } = this.#scope;
    const pods = new Map(keys.map((key) => [key, this.#pods.get(key) as Pod]));
    // A successor of the same name is left for now, or its owner would only make another.
    for await (const { key, value } of etcd.read(keys, options))
      if (podOf(value).uid === pods.get(key)?.uid) await etcd.delete(key, options);
    const scheduledFirst = [...pods.values()].sort((a, b) => Number(!a.node) - Number(!b.node));
    await this.#onEachNode(async ({ node, saved }, signal) => {
      const uids = scheduledFirst.filter((pod) => mayBeOn(pod, saved.nodeName)).map(({ uid }) => uid);
      if (uids.length > 0) await retirePods(node, uids, { signal });
    }, options);
  }

  /** Ends the pods that the checkpoint lacks, and sees to the settings, images and files of the others. */
  async sweep({ isFirstRound, moved, settings }: Round, options: Waiting): Promise<void> {
    const { etcd, api, restart } = this.#scope;
    const removed = new Set<string>();
    await this.#onEachNode(async ({ node, saved, holdings }, signal) => {
      const { nodeName } = saved;
      const pods = [...this.#pods.values()].filter((pod) => mayBeOn(pod, nodeName));
      const sweep = (signal: AbortSignal): Promise<void> =>
        sweepNode(node, holdings, { wanted: pods.map(({ uid }) => uid), signal });
      const refresh = async (signal: AbortSignal): Promise<void> => {
        if (!isFirstRound && settings.size === 0) return;
        if (await refreshPods({ etcd, api, node, nodeName, pods, settings }, { ...options, signal }))
          this.#hasTouchedPods = true;
      };
      await mapConcurrently([sweep, refresh], (task, signal) => task(signal), { signal });

      // Only now, so that a program that reads its settings as it starts finds the checkpoint's.
      if (!isFirstRound && !moved.some((pod) => pod.node === nodeName && mayWriteVolumes(pod, saved))) return;
      const forced = pods.filter(({ namespace }) => isFirstRound && restart.includes(namespace));
      for (const { id, uid } of await restoreVolumes(node, holdings, {
        restart: forced.map(({ uid }) => uid),
        signal,
      })) {
        this.#removed.add(id);
        this.#hasTouchedPods = true;
        removed.add(uid);
      }
    }, options);
    const restarted = [...this.#pods.values()].filter(({ uid }) => removed.has(uid));
    await releaseLeases(etcd, new Set([...moved, ...restarted].map(({ name }) => name)), options);
  }

  /** Names a pod that was Ready at the checkpoint, and is not yet so again. */
  async findStarting(options: Cancel): Promise<string | undefined> {
    const awaited = new Map(
      [...this.#pods].filter(
        ([key, pod]) =>
          pod.isReady && needsKubelet(pod, this.realNodes) && !isScheduledWork(key, this.#scope.saved),
      ),
    );
    for await (const { key, value } of this.#scope.etcd.read([...awaited.keys()], options)) {
      const now = podOf(value);
      const isUp = now.isReady && !now.containerIds.some((id) => this.#removed.has(id));
      if (now.hasSucceeded || (isUp && !isLost(awaited.get(key) as Pod, now))) awaited.delete(key);
    }
    const [pod] = awaited.values();
    return pod && `${pod.namespace}/${pod.name}`;
  }

  async #onEachNode(
    work: (machine: Machine, signal: AbortSignal) => Promise<void>,
    { signal }: Cancel,
  ): Promise<void> {
    await mapConcurrently(this.#scope.machines, work, { signal, limit: NODES_AT_ONCE });
  }
}

/** A pod that was not scheduled at the checkpoint may since have gone to any node. */
function mayBeOn(pod: Pod, node: string): boolean {
  return pod.node === "" || pod.node === node;
}
