// What a rewind does with each key. All is put back byte for byte, but for what describes the present.
import { randomUUID } from "node:crypto";
import type { Entry } from "../etcd/client.ts";
import {
  bodyOf,
  identityOf,
  isIn,
  isProtobuf,
  METADATA,
  OBJECT,
  placeOf,
  REGISTRY,
  withField,
} from "../etcd/objects.ts";
import { type StoredPod, podOf, unstarted } from "../etcd/pods.ts";
import { isManagedSlice } from "../keys.ts";

export const LEASE_SPEC = { holder: 1, renewTime: 4 };
const SERVICE_SELECTOR = 2;

/** A status describes the present, so its controller has the last word. A claim's may say that its volume is lost. */
export function differsOnlyInStatus({ key, value }: Entry, current: Buffer): boolean {
  const hasNoSay = ["configmaps", "persistentvolumeclaims"].some((folder) => isIn(folder, key));
  return !hasNoSay && essenceOf(value).equals(essenceOf(current));
}

/** An object less its status, and less the managed fields, which each report of a status changes. */
function essenceOf(value: Buffer): Buffer {
  if (!identityOf(value)) return value;
  if (!isProtobuf(value)) {
    const object = JSON.parse(value.toString()) as { readonly metadata: object };
    const metadata = { ...object.metadata, managedFields: undefined, generation: undefined };
    return Buffer.from(JSON.stringify({ ...object, metadata, status: undefined }));
  }
  const body = bodyOf(value);
  const metadata = body.message(OBJECT.metadata).with(METADATA.managedFields, undefined);
  return body.with(OBJECT.metadata, metadata.bytes).with(OBJECT.status, undefined).bytes;
}

/** A checkpoint's entries, by key. */
export type Saved = ReadonlyMap<string, Entry>;

interface Situation {
  readonly saved: Saved;
  /** The names of the Nodes that have a kubelet. */
  readonly realNodes: ReadonlySet<string>;
  /** Later on, a pod that differs is taken to be on its way from the checkpoint's state. */
  readonly isFirstRound: boolean;
}

export interface Repair {
  readonly value: Buffer;
  /** What is there must be deleted first: watchers take a UID, or a pod's node, for one that never changes. */
  readonly replaces: boolean;
}

/** Whether a kubelet is to run the pod. */
export function needsKubelet(pod: StoredPod, realNodes: Situation["realNodes"]): boolean {
  return realNodes.has(pod.node) && !pod.hasEnded && !pod.isMirror;
}

/** What to write for a key that the checkpoint has, or `undefined` if it is to stay as it is. */
export function repairOf(
  { key, value }: Entry,
  current: Buffer | undefined,
  situation: Situation,
): Repair | undefined {
  if (current?.equals(value)) return undefined;
  if (isIn("pods", key)) return repairPod(value, current, situation);
  if (isManagedSlice({ key, value })) return repairSlice(value, current);
  if (!current) return { value, replaces: false };
  // To give a lease back to an earlier holder would make the present one exit.
  if (isIn("leases", key) && bodyOf(current).message(OBJECT.spec).get(LEASE_SPEC.renewTime)) return undefined;
  const replaces = identityOf(value)?.uid !== identityOf(current)?.uid;
  // A Node that has registered anew is the same machine, and the pods of a deleted one would be collected.
  if (isIn("minions", key)) return keepingStatus(value, current);
  // With its old status, a CronJob would take every run since for missed.
  if (isIn("cronjobs", key) && !replaces) return keepingStatus(value, current);
  // A Service's Endpoints hold its pods' present addresses, and their controller would not notice older ones.
  const followsPods = isIn("services/endpoints", key) && selectsPods(placeOf(key).name, situation.saved);
  return followsPods && !replaces ? undefined : { value, replaces };
}

function repairPod(value: Buffer, current: Buffer | undefined, situation: Situation): Repair | undefined {
  const was = podOf(value);
  if (was.isMirror) return undefined;
  const anew = needsKubelet(was, situation.realNodes) ? unstarted(value) : value;
  if (!current) return { value: anew, replaces: false };
  const now = podOf(current);
  // A pod that was put back while it ran may finish once more.
  if (!situation.isFirstRound && now.uid === was.uid && now.hasSucceeded && !was.hasEnded) return undefined;
  const hasSameSpec = bodyOf(value)
    .message(OBJECT.spec)
    .bytes.equals(bodyOf(current).message(OBJECT.spec).bytes);
  const mustRunAnew = !hasSameSpec || (was.isReady && !now.isReady && !now.isPending);
  if (isLost(was, now) || (mustRunAnew && situation.isFirstRound)) return { value: anew, replaces: true };
  return hasSameSpec ? keepingStatus(value, current) : undefined;
}

/** Whether the pod that has the saved one's name can never again be as that was. */
export function isLost(was: StoredPod, now: StoredPod): boolean {
  return now.uid !== was.uid || (now.isTerminating && !was.isTerminating) || (now.hasEnded && !was.hasEnded);
}

function keepingStatus(value: Buffer, current: Buffer): Repair | undefined {
  if (essenceOf(value).equals(essenceOf(current))) return undefined;
  return { value: withField(value, OBJECT.status, bodyOf(current).get(OBJECT.status)), replaces: false };
}

/**
 * The EndpointSlice controller tracks each slice by UID, and stalls for good on one whose generation has gone down, or that it has
 * deleted. So a slice stays as it is, and one that is gone comes back under a new UID.
 */
function repairSlice(value: Buffer, current: Buffer | undefined): Repair | undefined {
  if (current) return undefined;
  const metadata = bodyOf(value).message(OBJECT.metadata).with(METADATA.uid, randomUUID());
  return { value: withField(value, OBJECT.metadata, metadata.bytes), replaces: false };
}

/** Whether the saved Service `NAMESPACE/NAME` has a selector. */
export function selectsPods(service: string, saved: Saved): boolean {
  const entry = saved.get(`${REGISTRY}services/specs/${service}`);
  return entry ? bodyOf(entry.value).message(OBJECT.spec).get(SERVICE_SELECTOR) !== undefined : false;
}
