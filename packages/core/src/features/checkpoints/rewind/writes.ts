import { sleep } from "../../../base/wait.ts";
import type { Work } from "../../../base/work.ts";
import type { Etcd } from "../etcd/client.ts";
import { identityOf, isIn, placeOf } from "../etcd/objects.ts";
import { expires } from "../keys.ts";
import { type Comparison, type Differences, isCreation, type Removal, type Write } from "./differences.ts";
import type { Mark } from "./watch-caches.ts";

const LIMIT = { limit: 32 };
const CREATION_ATTEMPTS = 3;
/** For the garbage collector to see an owner that is itself owned, before it sees what that owns. */
const WAVE_GAP_MS = 40;

export interface Applied {
  readonly marks: readonly Mark[];
  /** The keys that something else wrote first. */
  readonly lost: ReadonlySet<string>;
}

/**
 * Each key gets a transaction, and so a revision, of its own. A watch that breaks off resumes after the last
 * revision that it saw, and would miss any others that shared it.
 */
export async function applyDifferences(
  work: Work,
  { etcd, comparison }: { readonly etcd: Etcd; readonly comparison: Comparison },
  { removals, writes }: Differences,
): Promise<Applied> {
  const marks = new Map<string, Mark>();
  const lost = new Set<string>();
  const mark = (key: string, revision: number | undefined): void => {
    const { folder } = placeOf(key);
    if (revision && revision > (marks.get(folder)?.revision ?? 0))
      marks.set(folder, { key, revision, apiVersion: comparison.apiVersionOf(key) });
  };
  const remove = async ({ key }: Pick<Removal, "key">, work: Work): Promise<void> =>
    mark(key, await etcd.delete(key, work));
  // An owner that has just been put back may make the object first. Then that one is replaced.
  const put = async (write: Write, work: Work): Promise<void> => {
    let revision = isCreation(write) ? undefined : await etcd.put(write, work);
    for (let attempt = 0; isCreation(write) && !revision && attempt < CREATION_ATTEMPTS; attempt++) {
      if (write.replaces || attempt > 0) await remove(write, work);
      revision = await etcd.put({ ...write, revision: 0 }, work);
    }
    mark(write.key, revision);
    if (revision) comparison.noteWritten({ ...write, revision });
    else lost.add(write.key);
  };

  await work.map(inRemovalOrder(removals.filter((each) => !expires(each))), remove, LIMIT);
  const waves = inWaves(writes);
  for (const wave of waves) {
    await work.map(wave, put, LIMIT);
    const madeOwned = wave.some((write) => isCreation(write) && identityOf(write.value)?.ownerUids.length);
    if (madeOwned && wave !== waves.at(-1)) await sleep(WAVE_GAP_MS, work);
  }
  await work.map(removals.filter(expires), ({ key }, work) => etcd.delete(key, work), LIMIT);
  return { marks: [...marks.values()], lost };
}

/**
 * Oldest first, so that owners go before they can miss what they own. But a volume goes before its claim, or its
 * provisioner would set to work, and a definition after its objects, whose watches end with it.
 */
function inRemovalOrder(removals: readonly Removal[]): Removal[] {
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
