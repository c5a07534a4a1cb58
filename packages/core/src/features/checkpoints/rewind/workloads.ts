import { NODES_AT_ONCE, type Work } from "../../../base/work.ts";
import type { Node } from "../../../contract/cluster.ts";
import type { Etcd } from "../etcd/client.ts";
import { bodyOf, isIn, OBJECT, REGISTRY, withField } from "../etcd/objects.ts";
import { podOf, type StoredPod } from "../etcd/pods.ts";
import { isCronJobRun } from "../keys.ts";
import { type RemovedContainer, restoreVolumes, retirePods, sweepNode } from "../store/node-steps.ts";
import { putBackShared, sweepShared } from "../store/shared.ts";
import type { Manifest } from "../store/store.ts";
import { mayWriteVolumes, type NodeToRewind } from "../store/volumes.ts";
import type { Round } from "./decide.ts";
import { isLost, LEASE_SPEC, needsKubelet, type Saved } from "./repairs.ts";
import { refreshPods } from "./stale-pods.ts";
import type { ApiServer } from "./watch-caches.ts";

const LIMIT = { limit: NODES_AT_ONCE };

interface Parts {
  readonly etcd: Etcd;
  readonly api: ApiServer;
  readonly saved: Saved;
  readonly nodes: readonly NodeToRewind[];
  readonly controlPlane: Node;
  readonly manifest: Manifest;
  /** Namespaces whose containers are restarted in any case. */
  readonly restart: readonly string[];
}

/** The checkpoint's pods on real nodes, and what a rewind does to their containers and files. */
export class Workloads {
  readonly realNodes: ReadonlySet<string>;
  /** Whether a pod that stays was restarted, or given other files. */
  hasTouchedPods = false;
  readonly #parts: Parts;
  /** The pods by key, as the checkpoint has them. */
  readonly #pods = new Map<string, StoredPod>();
  /** Containers that were removed from pods, whose status may not say so yet. */
  readonly #removed = new Set<string>();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.realNodes = new Set(parts.nodes.map(({ saved }) => saved.nodeName));
    for (const { key, value } of parts.saved.values()) {
      const pod = isIn("pods", key) ? podOf(value) : undefined;
      if (pod && (pod.node === "" || this.realNodes.has(pod.node)) && !pod.isMirror) this.#pods.set(key, pod);
    }
  }

  /** Whether the key is of a pod that a kubelet runs, or may come to run. */
  runs(key: string): boolean {
    return this.#pods.get(key)?.hasEnded === false;
  }

  /** Takes pods out of the API and off their nodes, so that they can be put back under the same UIDs. */
  async retire(work: Work, keys: readonly string[]): Promise<void> {
    const { etcd, nodes } = this.#parts;
    const pods = new Map(keys.map((key) => [key, this.#pods.get(key) as StoredPod]));
    // A successor of the same name is left for now, or its owner would only make another.
    for await (const { key, value } of etcd.read(keys, work))
      if (podOf(value).uid === pods.get(key)?.uid) await etcd.delete(key, work);
    const scheduledFirst = [...pods.values()].sort((a, b) => Number(!a.node) - Number(!b.node));
    const retireFrom = async ({ node, saved }: NodeToRewind, work: Work): Promise<void> => {
      const uids = uidsOf(mayBeOn(saved.nodeName, scheduledFirst));
      if (uids.length > 0) await retirePods(node, uids, work);
    };
    await work.map(nodes, retireFrom, LIMIT);
  }

  /** Ends the pods that the checkpoint lacks, and sees to the settings, images and files of the others. */
  async sweep(
    work: Work,
    { moved, settings }: Round,
    { isFirstRound }: { readonly isFirstRound: boolean },
  ): Promise<void> {
    const { etcd, api, nodes, restart, manifest } = this.#parts;
    const removed: RemovedContainer[] = [];
    const sweep = async ({ node, saved: { nodeName }, volumes }: NodeToRewind, work: Work): Promise<void> => {
      const pods = this.#podsOn(nodeName);
      const [, hasRefreshed] = await work.all(
        ({ signal }) => sweepNode(node, volumes, { wanted: uidsOf(pods), signal }),
        (work) =>
          (isFirstRound || settings.size > 0) &&
          refreshPods(work, { etcd, api, node, nodeName, pods, settings }),
      );
      if (hasRefreshed) this.hasTouchedPods = true;
    };
    const restore = async ({ node, saved, volumes }: NodeToRewind, { signal }: Work): Promise<void> => {
      const { nodeName } = saved;
      if (!isFirstRound && !moved.some((pod) => pod.node === nodeName && mayWriteVolumes(pod, saved))) return;
      const forced = this.#podsOn(nodeName).filter(
        ({ namespace }) => isFirstRound && restart.includes(namespace),
      );
      removed.push(...(await restoreVolumes(node, volumes, { restart: uidsOf(forced), signal })));
    };

    // Volumes come second, so that a program that reads its settings as it starts finds the checkpoint's.
    if (manifest.shared && (isFirstRound || moved.some(({ claims }) => claims.length > 0))) {
      await work.map(nodes, sweep, LIMIT);
      const ofShared = await this.#restoreShared(work, () => work.map(nodes, restore, LIMIT));
      removed.push(...ofShared);
    } else {
      await work.map(nodes, (node, work) => sweep(node, work).then(() => restore(node, work)), LIMIT);
    }

    for (const { id } of removed) this.#removed.add(id);
    if (removed.length > 0) this.hasTouchedPods = true;
    const restarted = new Set(removed.map(({ uid }) => uid));
    const ended = [...moved, ...[...this.#pods.values()].filter(({ uid }) => restarted.has(uid))];
    await releaseLeases(work, etcd, new Set(ended.map(({ name }) => name)));
  }

  /** A pod may have volumes of both kinds, so the nodes' own are put back before it starts again. */
  async #restoreShared(work: Work, restoreOwn: () => Promise<unknown>): Promise<RemovedContainer[]> {
    const { nodes, controlPlane: keeper, manifest } = this.#parts;
    const changed = await sweepShared(keeper, manifest, work);
    const uids = new Set(changed.flatMap(({ pods }) => pods));
    const users = nodes
      .filter(({ saved }) => this.#podsOn(saved.nodeName).some(({ uid }) => uids.has(uid)))
      .map(({ node }) => node);
    return putBackShared(work, { keeper, changed, users, beforeRestart: restoreOwn });
  }

  #podsOn(nodeName: string): StoredPod[] {
    return mayBeOn(nodeName, [...this.#pods.values()]);
  }

  /** Names a pod that was Ready at the checkpoint, and is not yet so again. */
  async findStarting(work: Work): Promise<string | undefined> {
    const { etcd, saved } = this.#parts;
    const awaited = new Map(
      [...this.#pods].filter(
        ([key, pod]) => pod.isReady && needsKubelet(pod, this.realNodes) && !isCronJobRun(key, saved),
      ),
    );
    for await (const { key, value } of etcd.read([...awaited.keys()], work)) {
      const now = podOf(value);
      const isUp = now.isReady && !now.containerIds.some((id) => this.#removed.has(id));
      if (now.hasSucceeded || (isUp && !isLost(awaited.get(key) as StoredPod, now))) awaited.delete(key);
    }
    const [pod] = awaited.values();
    return pod && `${pod.namespace}/${pod.name}`;
  }
}

/** A pod that was not scheduled at the checkpoint may since have gone to any node. */
function mayBeOn(nodeName: string, pods: readonly StoredPod[]): StoredPod[] {
  return pods.filter(({ node }) => node === "" || node === nodeName);
}

function uidsOf(pods: readonly StoredPod[]): string[] {
  return pods.map(({ uid }) => uid);
}

/** Spares the successors of pods that were just ended from waiting out their leases. */
async function releaseLeases(work: Work, etcd: Etcd, podNames: ReadonlySet<string>): Promise<void> {
  if (podNames.size === 0) return;
  const { keys } = await etcd.list(`${REGISTRY}leases/`, work);
  const elections = keys.map(({ key }) => key).filter((key) => !isIn("leases/kube-node-lease", key));
  for await (const lease of etcd.read(elections, work)) {
    const spec = bodyOf(lease.value).message(OBJECT.spec);
    // client-go's leaders call themselves HOSTNAME_UUID.
    if (!podNames.has(/^(.+)_/.exec(spec.text(LEASE_SPEC.holder))?.[1] ?? "")) continue;
    const value = withField(lease.value, OBJECT.spec, spec.with(LEASE_SPEC.holder, undefined).bytes);
    await etcd.put({ ...lease, value }, work);
  }
}
