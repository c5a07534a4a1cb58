import { KindredError } from "../../base/errors.ts";
import type { StepContext } from "../../base/steps/runner.ts";
import { formatSeconds, sleep } from "../../base/steps/wait.ts";
import type { Etcd } from "../../parts/etcd/client.ts";
import { isIn, isProtobuf, REGISTRY } from "../../parts/etcd/objects.ts";
import { type Pod, podOf } from "../../parts/etcd/pods.ts";
import { isFleeting, isLeftAlone, isScheduledWork } from "./rules.ts";
import { describeKeys } from "./wording.ts";

const QUIET_MS = 400;
/** A pod that no kubelet has got after this much quiet is Pending for good. A CronJob's run gets as long to end. */
const LONG_QUIET_MS = 5000;

export interface Resting {
  readonly etcd: Etcd;
  readonly waitMs: number;
  /** The names of the Nodes that have a kubelet. */
  readonly realNodes: ReadonlySet<string>;
  /** Containers that have ended, though their pods' status may not say so yet. */
  readonly stopped: readonly string[];
}

/** From a checkpoint of work in progress, controllers would do that work again after every rewind. */
export async function waitForRest(resting: Resting, context: StepContext): Promise<void> {
  const { etcd, waitMs } = resting;
  const deadline = performance.now() + waitMs;
  const pods = new Map<string, Pod>();
  let quietSince = performance.now();
  let { revision: since } = await etcd.list(REGISTRY, context);
  for (;;) {
    await sleep(QUIET_MS, context);
    const { revision, keys } = await etcd.list(REGISTRY, context);
    const lasting = keys.filter(
      (each) => !isFleeting(each) && !isLeftAlone(each.key) && !isIn("leases", each.key),
    );
    const all = new Set(lasting.map(({ key }) => key));
    const changed = new Set(lasting.filter((each) => each.revision > since).map(({ key }) => key));
    const unread = [...all].filter((key) => isIn("pods", key) && (changed.has(key) || !pods.has(key)));
    for await (const { key, value } of etcd.read(unread, context))
      if (isProtobuf(value)) pods.set(key, podOf(value));

    const by = { rest: [], busy: [], waiting: [], working: [] } as Record<State, string[]>;
    for (const key of all) {
      const state = changed.has(key) ? "busy" : stateOf(pods.get(key), resting);
      by[state !== "rest" && isScheduledWork(key, all) ? "waiting" : state].push(key);
    }
    const now = performance.now();
    if (by.busy.length > 0) quietSince = now;
    const awaited = [...by.busy, ...by.working, ...(now - quietSince < LONG_QUIET_MS ? by.waiting : [])];
    if (awaited.length === 0 || (now > deadline && by.busy.length === 0)) return;
    if (now > deadline) throw notAtRest(by.busy, waitMs);
    context.progress(describeKeys(awaited));
    since = revision;
  }
}

/** Only `busy` fails a checkpoint. A pod is `waiting` until a kubelet gets it, and `working` while its Job runs. */
type State = "rest" | "busy" | "waiting" | "working";

function stateOf(pod: Pod | undefined, { realNodes, stopped }: Resting): State {
  if (!pod || pod.isMirror || pod.hasEnded) return "rest";
  if (pod.isTerminating || pod.containerIds.some((id) => stopped.includes(id))) return "busy";
  if (pod.isReady) return pod.isOfJob && realNodes.has(pod.node) ? "working" : "rest";
  return pod.isPending && !realNodes.has(pod.node) ? "waiting" : "busy";
}

function notAtRest(keys: readonly string[], waitMs: number): KindredError {
  return new KindredError(
    "NOT_READY",
    `the cluster did not come to rest in ${formatSeconds(waitMs)}. These are changing or not Ready: ${describeKeys(keys)}`,
    {
      remedy:
        "Look for the cause with `kubectl get events -A`. Allow longer with --wait, or save the cluster as it is with --wait 0.",
    },
  );
}
