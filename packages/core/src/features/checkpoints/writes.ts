import type { Cancel } from "../../base/cancel.ts";
import { mapConcurrently } from "../../base/concurrency.ts";
import { sleep } from "../../base/wait.ts";
import type { Entry, Etcd } from "./etcd/client.ts";
import { bodyOf, identityOf, isIn, OBJECT, placeOf, REGISTRY, withField } from "./etcd/objects.ts";
import { podOf } from "./etcd/pods.ts";
import { isManagedSlice } from "./etcd/slices.ts";
import { type Differences, isCreation, type Removal, type Write } from "./differences.ts";
import { isFleeting, LEASE_SPEC } from "./rules.ts";

const WRITES_AT_ONCE = 32;
const CREATION_ATTEMPTS = 3;
/** For the garbage collector to see an owner that is itself owned, before it sees what that owns. */
const WAVE_GAP_MS = 40;

/** The last change that was made in a folder. */
export interface Mark {
  readonly key: string;
  readonly revision: number;
}

/**
 * Each key gets a transaction, and so a revision, of its own. A watch that breaks off resumes after the last
 * revision that it saw, and would miss any others that shared it.
 */
export async function applyDifferences(
  etcd: Etcd,
  { removals, writes }: Differences,
  options: Cancel & { readonly onWritten: (entry: Entry) => void },
): Promise<Mark[]> {
  const marks = new Map<string, Mark>();
  const mark = (key: string, revision: number | undefined): void => {
    const { folder } = placeOf(key);
    if (revision && revision > (marks.get(folder)?.revision ?? 0)) marks.set(folder, { key, revision });
  };
  const limits = { signal: options.signal, limit: WRITES_AT_ONCE };
  const remove = async (removal: Removal, signal: AbortSignal): Promise<void> => {
    const revision = await etcd.delete(removal.key, { signal });
    if (!isFleeting(removal)) mark(removal.key, revision);
  };
  // An owner that has just been put back may make the object first. Then that one is replaced.
  const put = async (write: Write, signal: AbortSignal): Promise<void> => {
    let revision = isCreation(write) ? undefined : await etcd.put(write, { signal });
    for (let attempt = 0; isCreation(write) && !revision && attempt < CREATION_ATTEMPTS; attempt++) {
      if (write.replaces || attempt > 0) mark(write.key, await etcd.delete(write.key, { signal }));
      revision = await etcd.put({ ...write, revision: 0 }, { signal });
    }
    mark(write.key, revision);
    if (revision) options.onWritten({ key: write.key, value: write.value, revision });
  };

  await mapConcurrently(inRemovalOrder(removals.filter((each) => !isFleeting(each))), remove, limits);
  const waves = inWaves(writes);
  for (const wave of waves) {
    await mapConcurrently(wave, put, limits);
    const madeOwned = wave.some((write) => isCreation(write) && identityOf(write.value)?.ownerUids.length);
    if (madeOwned && wave !== waves.at(-1)) await sleep(WAVE_GAP_MS, options);
  }
  await mapConcurrently(removals.filter(isFleeting), remove, limits);
  return [...marks.values()];
}

/** Leaves out the writes that are better made in a later round. */
export function dueNow(
  writes: readonly Write[],
  { podsAreStarting }: { readonly podsAreStarting: boolean },
): Write[] {
  const makesVolume = writes.some((write) => isIn("persistentvolumes", write.key) && isCreation(write));
  return writes.filter((write) => {
    // A claim that is seen before its volume is marked as lost. If a kubelet sees that, it waits half a minute.
    if (isIn("persistentvolumeclaims", write.key)) return true;
    if (makesVolume && isIn("pods", write.key) && podOf(write.value).claims.length > 0) return false;
    // A slice waits until the one that was made in its place can go, or their controller drops one of them.
    return !podsAreStarting || (isCreation(write) && !isManagedSlice(write));
  });
}

/**
 * Oldest first, so that owners go before they can miss what they own. But a volume goes before its claim, or its
 * provisioner would set to work, and a definition after its objects, whose watches end with it.
 */
export function inRemovalOrder(removals: readonly Removal[]): Removal[] {
  const rank = ({ key }: Removal): number =>
    Number(isIn("apiextensions.k8s.io", key)) - Number(isIn("persistentvolumes", key));
  return removals.toSorted((a, b) => rank(a) - rank(b) || a.createdAt - b.createdAt);
}

/**
 * Owners come before what they own: the garbage collector remembers a deleted UID, and can take it for missing
 * still. Volumes come after their claims, or they would be released. Pods come last, once they have all they need.
 */
export function inWaves(writes: readonly Write[]): Write[][] {
  const identities = new Map(writes.map((write) => [write, identityOf(write.value)]));
  const owners = new Map([...identities.values()].map((each) => [each?.uid, each?.ownerUids ?? []]));
  const depthOf = (uid: string | undefined, path: readonly string[]): number => {
    const above = (owners.get(uid) ?? []).filter((owner) => owners.has(owner) && !path.includes(owner));
    return Math.max(0, ...above.map((owner) => 1 + depthOf(owner, [...path, owner])));
  };
  const waves: Write[][] = [];
  const [volumes, pods]: [Write[], Write[]] = [[], []];
  for (const [write, identity] of identities) {
    if (isIn("pods", write.key)) pods.push(write);
    else if (isIn("persistentvolumes", write.key)) volumes.push(write);
    else (waves[depthOf(identity?.uid, [])] ??= []).push(write);
  }
  return [...Object.values(waves), volumes, pods].filter((wave) => wave.length > 0);
}

/** Spares the successors of pods that were just ended from waiting out their leases. */
export async function releaseLeases(
  etcd: Etcd,
  podNames: ReadonlySet<string>,
  options: Cancel,
): Promise<void> {
  if (podNames.size === 0) return;
  const { keys } = await etcd.list(`${REGISTRY}leases/`, options);
  const elections = keys.map(({ key }) => key).filter((key) => !isIn("leases/kube-node-lease", key));
  for await (const lease of etcd.read(elections, options)) {
    const spec = bodyOf(lease.value).message(OBJECT.spec);
    // client-go's leaders call themselves HOSTNAME_UUID.
    if (!podNames.has(/^(.+)_/.exec(spec.text(LEASE_SPEC.holder))?.[1] ?? "")) continue;
    const value = withField(lease.value, OBJECT.spec, spec.with(LEASE_SPEC.holder, undefined).bytes);
    await etcd.put({ ...lease, value }, options);
  }
}
