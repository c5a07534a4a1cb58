import { KindredError } from "../../base/errors.ts";
import { formatSeconds, sleep } from "../../base/wait.ts";
import type { Work } from "../../base/work.ts";
import type { Etcd, KeyState } from "./etcd/client.ts";
import { bodyOf, isIn, isProtobuf, OBJECT, placeOf, REGISTRY } from "./etcd/objects.ts";
import { type StoredPod, podOf } from "./etcd/pods.ts";
import type { Message } from "./etcd/protobuf.ts";
import { describeKeys, expires, isCronJobRun, isLeftAlone } from "./keys.ts";

const QUIET_MS = 400;
/** A pod that no kubelet has got after this much quiet is Pending for good. A CronJob's run gets as long to end. */
const LONG_QUIET_MS = 5000;
/** Within this time a kubelet first retries a failed pull or container, and a claim gets another try at a volume. */
const RETRY_MS = 20_000;

const EVENT = { object: 2, reason: 3 };
const OBJECT_UID = 4;
const CLAIM_SPEC = { volumeName: 3, className: 5 };
const VOLUME_CLASS_NAME = 6;
const CLASS_BINDING_MODE = 7;
const PHASE = 1;
/** The Events of a pod whose status says only that its containers are being created. */
const SETUP_FAILURES = ["FailedMount", "FailedMapVolume", "FailedAttachVolume", "FailedCreatePodSandBox"];

interface Resting {
  readonly etcd: Etcd;
  readonly waitMs: number;
  /** Whether a pod that is Pending for good fails the wait. */
  readonly ready: boolean;
  /** The names of the Nodes that have a kubelet. */
  readonly realNodes: ReadonlySet<string>;
  /** Containers that have ended, though their pods' status may not say so yet. */
  readonly stopped: readonly string[];
}

/**
 * Only `busy` fails a checkpoint. A pod is `waiting` until a kubelet gets it, `failing` while the kubelet cannot
 * start it, and `working` while its Job runs.
 */
type State = "rest" | "busy" | "waiting" | "failing" | "working";

/** From a checkpoint of work in progress, controllers would do that work again after every rewind. */
export async function waitForRest(work: Work, resting: Resting): Promise<void> {
  const { etcd, waitMs } = resting;
  const start = performance.now();
  const pods = new Map<string, StoredPod>();
  let quietSince = start;
  let { revision: since } = await etcd.list(REGISTRY, work);
  for (;;) {
    await sleep(QUIET_MS, work);
    const { revision, keys } = await etcd.list(REGISTRY, work);
    const lasting = keys.filter(
      (each) => !expires(each) && !isLeftAlone(each.key) && !isIn("leases", each.key),
    );
    const all = new Set(lasting.map(({ key }) => key));
    const changed = new Set(lasting.filter((each) => each.revision > since).map(({ key }) => key));
    const unread = [...all].filter((key) => isIn("pods", key) && (changed.has(key) || !pods.has(key)));
    for await (const { key, value } of etcd.read(unread, work))
      if (isProtobuf(value)) pods.set(key, podOf(value));
    const failedSetUps = await findFailedSetUps(work, resting, { keys, pods });

    const by = { rest: [], busy: [], waiting: [], failing: [], working: [] } as Record<State, string[]>;
    for (const key of all) {
      const own = stateOf(pods.get(key), resting, failedSetUps);
      // Each retry changes the status of a failing pod.
      const state = changed.has(key) && own !== "failing" ? "busy" : own;
      const isScheduled = isIn("cronjobs", key) || isCronJobRun(key, all);
      by[state !== "rest" && isScheduled ? "waiting" : state].push(key);
    }
    by.failing.push(...(await findClaimsAboutToBind(work, etcd, all)));
    const now = performance.now();
    if (by.busy.length > 0) quietSince = now;
    const awaited = [
      ...by.busy,
      ...by.working,
      ...(now - quietSince < LONG_QUIET_MS ? by.waiting : []),
      // A pod may have lacked only what was busy until now, and the kubelet's pauses double.
      ...(now - quietSince < Math.max(RETRY_MS, quietSince - start) ? by.failing : []),
    ];
    const isLate = now - start > waitMs;
    if (awaited.length === 0 || (isLate && by.busy.length === 0)) return;
    if (isLate) throw notAtRest(by.busy, waitMs);
    work.progress(describeKeys(awaited));
    since = revision;
  }
}

function stateOf(pod: StoredPod | undefined, resting: Resting, failedSetUps: ReadonlySet<string>): State {
  const { ready, realNodes, stopped } = resting;
  if (!pod || pod.isMirror || pod.hasEnded) return "rest";
  if (pod.isTerminating || pod.containerIds.some((id) => stopped.includes(id))) return "busy";
  if (pod.isReady) return pod.isOfJob && realNodes.has(pod.node) ? "working" : "rest";
  if (ready || !pod.isPending) return "busy";
  if (!realNodes.has(pod.node)) return "waiting";
  return pod.failsToStart || failedSetUps.has(pod.uid) ? "failing" : "busy";
}

/** The UIDs of the Pending pods whose latest Event says that a volume or the sandbox could not be set up. */
async function findFailedSetUps(
  work: Work,
  { etcd, realNodes }: Resting,
  { keys, pods }: { readonly keys: readonly KeyState[]; readonly pods: ReadonlyMap<string, StoredPod> },
): Promise<Set<string>> {
  // An Event's name is its object's name, a dot and a time.
  const isOfPendingPod = (key: string): boolean => {
    const pod = pods.get(`${REGISTRY}pods/${placeOf(key).name.replace(/\.[^.]*$/, "")}`);
    return pod !== undefined && pod.isPending && realNodes.has(pod.node);
  };
  const events = keys.filter(({ key }) => isIn("events", key) && isOfPendingPod(key));
  const oldestFirst = events.sort((a, b) => a.revision - b.revision).map(({ key }) => key);
  const uids = new Set<string>();
  for await (const { value } of etcd.read(oldestFirst, work)) {
    const event = bodyOf(value);
    const uid = event.message(EVENT.object).text(OBJECT_UID);
    if (SETUP_FAILURES.includes(event.text(EVENT.reason))) uids.add(uid);
    else uids.delete(uid);
  }
  return uids;
}

/**
 * The keys of Pending claims for which a volume is free. The controller may miss a volume that came with its claim, and
 * then looks again only after 15 seconds. It would bind a claim that was saved meanwhile after every rewind.
 */
async function findClaimsAboutToBind(work: Work, etcd: Etcd, all: ReadonlySet<string>): Promise<string[]> {
  const readAll = async (folder: string): Promise<{ key: string; body: Message }[]> => {
    const objects = [];
    for await (const { key, value } of etcd.read(
      [...all].filter((key) => isIn(folder, key)),
      work,
    ))
      if (isProtobuf(value)) objects.push({ key, body: bodyOf(value) });
    return objects;
  };
  const isUnbound = ({ body }: { body: Message }): boolean =>
    ["Pending", "Available"].includes(body.message(OBJECT.status).text(PHASE));
  const free = (await readAll("persistentvolumes")).filter(isUnbound);
  if (free.length === 0) return [];
  const waitingForPods = (await readAll("storageclasses"))
    .filter(({ body }) => body.text(CLASS_BINDING_MODE) === "WaitForFirstConsumer")
    .map(({ key }) => placeOf(key).name);
  const claims = (await readAll("persistentvolumeclaims")).filter(isUnbound).filter(({ body }) => {
    const spec = body.message(OBJECT.spec);
    const [volumeName, className] = [spec.text(CLAIM_SPEC.volumeName), spec.text(CLAIM_SPEC.className)];
    if (volumeName) return free.some(({ key }) => placeOf(key).name === volumeName);
    const isOfClass = free.some(
      ({ body }) => body.message(OBJECT.spec).text(VOLUME_CLASS_NAME) === className,
    );
    return isOfClass && !waitingForPods.includes(className);
  });
  return claims.map(({ key }) => key);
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
