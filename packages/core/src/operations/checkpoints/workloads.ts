import type { Cancel } from "../../base/cancel.ts";
import { mapConcurrently } from "../../base/steps/concurrency.ts";
import type { Node } from "../../contract/cluster.ts";
import { retirePods, sweepNode } from "../../parts/checkpoint-store/node-state.ts";
import type { Manifest } from "../../parts/checkpoint-store/store.ts";
import { mayWriteVolumes } from "../../parts/checkpoint-store/volumes.ts";
import type { Entry, Etcd } from "../../parts/etcd/client.ts";
import { isIn } from "../../parts/etcd/objects.ts";
import { type Pod, podOf } from "../../parts/etcd/pods.ts";
import { isLost, needsKubelet } from "./rules.ts";
import { releaseLeases } from "./writes.ts";

export const NODES_AT_ONCE = 8;

export interface WorkloadScope {
  readonly etcd: Etcd;
  readonly manifest: Manifest;
  /** By the names of their Nodes. */
  readonly nodes: ReadonlyMap<string, Node>;
  /** Namespaces whose containers are restarted in any case. */
  readonly restart: readonly string[];
}

/** The checkpoint's pods on real nodes, and what a rewind does to their containers and files. */
export class Workloads {
  readonly realNodes: ReadonlySet<string>;
  readonly #scope: WorkloadScope;
  /** By key, as the checkpoint has them. */
  readonly #pods = new Map<string, Pod>();
  /** Containers that were removed from pods, whose status may not say so yet. */
  readonly #removed = new Set<string>();

  constructor(scope: WorkloadScope, saved: Iterable<Entry>) {
    this.#scope = scope;
    this.realNodes = new Set(scope.nodes.keys());
    for (const { key, value } of saved) {
      const pod = isIn("pods", key) ? podOf(value) : undefined;
      if (pod && (pod.node === "" || this.realNodes.has(pod.node)) && !pod.isMirror) this.#pods.set(key, pod);
    }
  }

  get hasRestarted(): boolean {
    return this.#removed.size > 0;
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
    await this.#onEachNode(async (node, name, signal) => {
      const uids = [...pods.values()].filter((pod) => mayBeOn(pod, name)).map(({ uid }) => uid);
      if (uids.length > 0) await retirePods(node, uids, { signal });
    }, options);
  }

  /** Ends the pods that the checkpoint lacks. If pods were just removed or put back, it also sees to the files. */
  async sweep(
    { isFirstRound, moved }: { readonly isFirstRound: boolean; readonly moved: readonly Pod[] },
    options: Cancel,
  ): Promise<void> {
    const { etcd, manifest, restart } = this.#scope;
    const removed = new Set<string>();
    await this.#onEachNode(async (node, name, signal) => {
      const pods = [...this.#pods.values()].filter((pod) => mayBeOn(pod, name));
      const forced = pods.filter(({ namespace }) => isFirstRound && restart.includes(namespace));
      const saved = manifest.nodes.find((each) => each.name === node.name);
      const sweep = {
        checkpoint: manifest.name,
        wanted: pods.map(({ uid }) => uid),
        restart: forced.map(({ uid }) => uid),
        saved,
        restoresFiles:
          isFirstRound || moved.some((pod) => pod.node === name && saved && mayWriteVolumes(pod, saved)),
      };
      for (const { id, uid } of await sweepNode(node, sweep, { signal })) {
        this.#removed.add(id);
        removed.add(uid);
      }
    }, options);
    const restarted = [...this.#pods.values()].filter(({ uid }) => removed.has(uid));
    await releaseLeases(etcd, new Set([...moved, ...restarted].map(({ name }) => name)), options);
  }

  /** Names a pod that was Ready at the checkpoint, and is not yet so again. */
  async findStarting(options: Cancel): Promise<string | undefined> {
    const awaited = new Map(
      [...this.#pods].filter(([, pod]) => pod.isReady && needsKubelet(pod, this.realNodes)),
    );
    for await (const { key, value } of this.#scope.etcd.read([...awaited.keys()], options)) {
      const now = podOf(value);
      const isUp = now.isReady && !now.containerIds.some((id) => this.#removed.has(id));
      if (isUp && !isLost(awaited.get(key) as Pod, now)) awaited.delete(key);
    }
    const [pod] = awaited.values();
    return pod && `${pod.namespace}/${pod.name}`;
  }

  async #onEachNode(
    work: (node: Node, name: string, signal: AbortSignal) => Promise<void>,
    { signal }: Cancel,
  ): Promise<void> {
    const limits = { signal, limit: NODES_AT_ONCE };
    await mapConcurrently([...this.#scope.nodes], ([name, node], signal) => work(node, name, signal), limits);
  }
}

/** A pod that was not scheduled at the checkpoint may since have gone to any node. */
function mayBeOn(pod: Pod, node: string): boolean {
  return pod.node === "" || pod.node === node;
}
