// What a rewind does with each key. All is put back byte for byte, but for what describes the present.
import { randomUUID } from "node:crypto";
import type { Entry } from "./etcd/client.ts";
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
} from "./etcd/objects.ts";
import { type Pod, podOf, unstarted } from "./etcd/pods.ts";
import { isManagedSlice } from "./etcd/slices.ts";

export const LEASE_SPEC = { holder: 1, renewTime: 4 };
const SERVICE_SELECTOR = 2;

/** These say where the API servers are, or are signed with tokens that expire. */
const CONTROL_PLANES_OWN =
  /^\/registry\/((master|peerserver)leases\/|(services\/endpoints|endpointslices)\/default\/kubernetes$|configmaps\/kube-public\/cluster-info$)/;

export function isLeftAlone(key: string): boolean {
  return CONTROL_PLANES_OWN.test(key);
}

/** Told by name, since etcd 3.7 does not say in a list of keys which ones have a time limit. */
const FLEETING = /^\/registry\/(events\/|secrets\/kube-system\/bootstrap-token-)/;

/** It goes by itself in time. So a rewind deletes a new one, and never puts an old one back. */
export function isFleeting({ key }: { readonly key: string }): boolean {
  return FLEETING.test(key);
}

/** Whether it is a CronJob, or a Job or pod of one. */
export function isScheduledWork(key: string, all: { has(key: string): boolean }): boolean {
  return isIn("cronjobs", key) || isCronJobRun(key, all);
}

/** The names of a CronJob's Jobs and pods go on with the minute of the run. */
export function isCronJobRun(key: string, all: { has(key: string): boolean }): boolean {
  const [, cronJob] = /^\/registry\/(?:jobs|pods)\/(.+)-\d{8}(?:-|$)/.exec(key) ?? [];
  return cronJob !== undefined && all.has(`${REGISTRY}cronjobs/${cronJob}`);
}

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

export interface Situation {
  readonly saved: ReadonlyMap<string, Entry>;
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
export function needsKubelet(pod: Pod, realNodes: Situation["realNodes"]): boolean {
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
  return !replaces && followsPods(key, situation) ? undefined : { value, replaces };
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
  const isSpoilt = !hasSameSpec || (was.isReady && !now.isReady && !now.isPending);
  if (isLost(was, now) || (isSpoilt && situation.isFirstRound)) return { value: anew, replaces: true };
  return hasSameSpec ? keepingStatus(value, current) : undefined;
}

/** Whether the pod that has the saved one's name can never again be as that was. */
export function isLost(was: Pod, now: Pod): boolean {
  return now.uid !== was.uid || (now.isTerminating && !was.isTerminating) || (now.hasEnded && !was.hasEnded);
}

function keepingStatus(value: Buffer, current: Buffer): Repair | undefined {
  if (essenceOf(value).equals(essenceOf(current))) return undefined;
  return { value: withField(value, OBJECT.status, bodyOf(current).get(OBJECT.status)), replaces: false };
}

/**
 * Its controller tracks each slice by UID, and stalls for good on one whose generation has gone down, or that it has
 * deleted. So a slice stays as it is, and one that is gone comes back under a new UID.
 */
function repairSlice(value: Buffer, current: Buffer | undefined): Repair | undefined {
  if (current) return undefined;
  const metadata = bodyOf(value).message(OBJECT.metadata).with(METADATA.uid, randomUUID());
  return { value: withField(value, OBJECT.metadata, metadata.bytes), replaces: false };
}

/** A Service's Endpoints hold its pods' present addresses, and their controller would not notice older ones. */
function followsPods(key: string, { saved }: Situation): boolean {
  return isIn("services/endpoints", key) && selectsPods(placeOf(key).name, saved);
}

/** The Service is given as `NAMESPACE/NAME`. */
export function selectsPods(service: string, saved: Situation["saved"]): boolean {
  const entry = saved.get(`${REGISTRY}services/specs/${service}`);
  return entry ? bodyOf(entry.value).message(OBJECT.spec).get(SERVICE_SELECTOR) !== undefined : false;
}
