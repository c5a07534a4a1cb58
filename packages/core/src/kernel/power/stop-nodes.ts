import * as z from "zod";
import type { Cancel } from "../../base/cancel.ts";
import { ignoring, KindredError, messageOf } from "../../base/errors.ts";
import { within } from "../../base/wait.ts";
import type { Work } from "../../base/work.ts";
import { OWNER_LABEL } from "../../contract/names.ts";
import { notesAmong } from "../cluster/notes.ts";
import { recordIfReadable } from "../cluster/record.ts";
import type { Context, Run } from "../context/context.ts";
import { type NodeHandle, nodeHandle } from "../node/handle.ts";
import { etcdDataFolder, saveMemoryFiles } from "../node/memory-files.ts";
import { listHelpers } from "../provision/openings.ts";
import { noteHelpers, saveNodeFiles } from "../remake/protect.ts";
import endContainers from "./scripts/end-containers.sh";
import endSlowProcesses from "./scripts/end-slow-processes.sh";

/** What systemd has for its own shutdown, once the pods that need time have gone. */
const SHUTDOWN_SECONDS = 3;
/** A node that takes longer to answer is stuck, and a stop is the cure for that. */
const ANSWER_LIMIT_MS = 15_000;
const DEFAULT_GRACE_SECONDS = 30;
/** As `NAMESPACE/CONTAINER`. These serve the user's pods while they exit, and go down with the node. */
const SYSTEM_CONTAINER =
  /^(kube-system\/(etcd|kube-(apiserver|controller-manager|scheduler|proxy)|coredns|kindnet.*)|local-path-storage\/local-path-provisioner)$/;

const texts = z.record(z.string(), z.string());
const listing = z.object({
  containers: z.array(z.object({ id: z.string(), labels: texts, annotations: texts })).default([]),
});

interface UserContainer {
  readonly id: string;
  readonly graceSeconds: number;
}

/** A running node, once its user's pods have had their time. */
interface EmptiedNode {
  readonly node: NodeHandle;
  readonly answers: boolean;
  /** The processes of the containers that were left running, as they have nothing to save. */
  readonly idle: readonly string[];
}

export interface Stopping {
  /** Takes the place of each pod's own grace period. */
  readonly graceSeconds?: number | undefined;
  /** The addons and the features' helpers stop too. */
  readonly isWholeCluster: boolean;
  /** Where the nodes will have mounts when they next boot. A file saved from there would be unpacked on the host. */
  readonly nextMounts?: readonly string[];
  /** The last work in each node that answers, once its pods have gone. If it fails, no node stops. */
  readonly beforeShutdown?: (run: Run, node: NodeHandle) => Promise<void>;
}

/** Pods go first, on all nodes, so that they have the API, DNS and each other while they exit. */
export async function stopNodes(
  run: Run,
  containers: readonly NodeHandle[],
  { graceSeconds, isWholeCluster, nextMounts = [], beforeShutdown }: Stopping,
): Promise<void> {
  const { provider, cluster } = run;
  const running = containers.filter(({ container }) => container.running);
  const [emptied, record, helpers, volumes] = await run.all(
    (run) => run.map(running, (node, run) => endPods(run, node, graceSeconds)),
    (run) =>
      isWholeCluster
        ? within(ANSWER_LIMIT_MS, (signal) => recordIfReadable(containers, { signal }), run)
        : undefined,
    (run) => (isWholeCluster ? listHelpers(run) : []),
    (run) => provider.volumes.list({ [OWNER_LABEL]: cluster.name }, run),
  );
  if (record) await run.hooks((hooks) => hooks.clusterStopping?.(run, record));

  // No node stops unless all have saved their memory. One that already has its note saves its other files itself.
  const notes = notesAmong(volumes);
  const hasNote = ({ container }: NodeHandle): boolean => notes.some(({ id }) => id === container.id);
  const answering = emptied.filter(({ answers }) => answers);
  await run.map(answering, async (each, run) => {
    const hasSavedMemory = await prepareToStop(run, each, nextMounts);
    if (hasSavedMemory || !hasNote(each.node))
      await saveNodeFiles(run, each.node, record).catch(warnOfPrune(run));
    await beforeShutdown?.(run, each.node);
  });
  const balancer = containers.find(({ role }) => role === "external-load-balancer");
  if (record && !containers.every(hasNote)) await noteHelpers(run, balancer).catch(warnOfPrune(run));

  const stops = [
    ...helpers.map(({ container }) => ({ id: container.id, graceSeconds: 0 })),
    ...running.map((each) => ({
      id: each.container.id,
      graceSeconds: each === balancer ? 0 : SHUTDOWN_SECONDS,
    })),
  ];
  await run.map(stops, ({ id, graceSeconds }, { signal }) =>
    provider.containers.stop(id, { signal, graceSeconds }),
  );
}

/** A stop must work on a full disk too. */
function warnOfPrune({ signal, emit }: Context): (error: unknown) => void {
  return (error) => {
    signal.throwIfAborted();
    const message = `The cluster might not survive a prune of stopped containers: ${messageOf(error)}`;
    emit({ type: "warning", message, remedy: "Start it before you prune." });
  };
}

/**
 * Gives each of the user's pods on a running node its grace period, or else `graceSeconds`. It resolves as soon as
 * they have gone.
 */
async function endPods(run: Run, node: NodeHandle, graceSeconds?: number): Promise<EmptiedNode> {
  if (node.role === "external-load-balancer") return { node, answers: false, idle: [] };
  if (node.container.paused) await run.provider.containers.unpause?.(node.container.id, run);
  const containers = await within(ANSWER_LIMIT_MS, (signal) => listUserContainers(node, { signal }), run);
  if (!containers) {
    await giveUpOn(run, nodeHandle(run.provider, node.container, { isBooting: true }), graceSeconds);
    return { node, answers: false, idle: [] };
  }
  run.onUndo(() => callOffShutdown(node));
  if (containers.length === 0) return { node, answers: true, idle: [] };

  const graceOf = (container: UserContainer): number => graceSeconds ?? container.graceSeconds;
  const longest = Math.max(...containers.map(graceOf));
  run.progress(`pods on ${node.name} have up to ${longest}s to exit`);
  const periods = containers.map((container) => `${container.id}:${graceOf(container)}`);
  const argv = ["bash", "-c", endContainers, "end-containers", ...periods];
  const timeoutMs = longest * 1000 + 4 * ANSWER_LIMIT_MS;
  const result = await within(timeoutMs, (signal) => node.exec({ argv }, { signal }), run);
  return { node, answers: true, idle: result?.stdout.match(/^\d+$/gm) ?? [] };
}

/** Resolves with `undefined` if nothing can run in the node. */
async function listUserContainers(node: NodeHandle, options: Cancel): Promise<UserContainer[] | undefined> {
  const result = await node
    .exec({ argv: ["crictl", "--timeout", "10s", "ps", "--output", "json"] }, options)
    .catch(ignoring("NOT_RUNNING", "NODE_DIED", "ENGINE_ERROR"));
  if (!result || result.exitCode >= 126) return undefined;
  // Without containerd, systemd still signals the pods as the node shuts down.
  const { containers } = listing.parse(JSON.parse((result.exitCode === 0 && result.stdout) || "{}"));
  return containers.flatMap(({ id, labels, annotations }) => {
    const namespace = labels["io.kubernetes.pod.namespace"];
    if (SYSTEM_CONTAINER.test(`${namespace}/${labels["io.kubernetes.container.name"]}`)) return [];
    const grace = annotations["io.kubernetes.pod.terminationGracePeriod"] ?? DEFAULT_GRACE_SECONDS;
    return { id, graceSeconds: Number(grace) };
  });
}

/** A node that does not answer is stopped as it is, unless that would destroy the cluster's objects. */
async function giveUpOn(work: Work, node: NodeHandle, graceSeconds: number | undefined): Promise<void> {
  const folder = await within(ANSWER_LIMIT_MS, (signal) => etcdDataFolder(node, { signal }), work).catch(
    ignoring("ENGINE_ERROR", "NOT_RUNNING"),
  );
  if (graceSeconds !== 0 && /^\/(tmp|dev\/shm|(var\/)?run)(\/|$)/.test(folder ?? "")) {
    const message = `node "${node.name}" does not answer, so its etcd, which is in memory, cannot be saved`;
    throw new KindredError("NOT_READY", message, {
      remedy: "Try again. To stop it and lose that etcd's data, run `kindred stop` with --grace 0s.",
    });
  }
  work.emit({ type: "warning", message: `Node "${node.name}" does not answer, so it is stopped as it is.` });
}

/** Ends what would hold up a node's shutdown, and saves its files in memory. Tells whether there were any. */
async function prepareToStop(
  work: Work,
  { node, idle }: EmptiedNode,
  without: readonly string[],
): Promise<boolean> {
  const argv = ["sh", "-c", endSlowProcesses, "end-slow-processes", ...idle];
  const results = await work
    .all(
      ({ signal }) => saveMemoryFiles(node, { signal, isStopping: true, without }),
      (work) => within(ANSWER_LIMIT_MS, (signal) => node.exec({ argv }, { signal }), work),
    )
    .catch(ignoring("NOT_RUNNING"));
  return results?.[0] === true;
}

/** Lets a node go on after a stop that was cut short, if it still runs. It cannot be cancelled. */
export async function callOffShutdown(node: NodeHandle): Promise<void> {
  const argv = ["systemctl", "start", "--no-block", "kubelet"];
  await within(ANSWER_LIMIT_MS, (signal) => node.exec({ argv }, { signal }), {}).catch(
    ignoring("NOT_RUNNING", "NOT_FOUND", "NODE_DIED"),
  );
}
