// What one round of a rewind does, decided from the differences that it found. Nothing here reads or writes.
import { isIn } from "../etcd/objects.ts";
import { podOf, type StoredPod } from "../etcd/pods.ts";
import { expires, isManagedSlice } from "../keys.ts";
import { type Differences, isCreation, type Write } from "./differences.ts";
import { needsKubelet } from "./repairs.ts";

/** How long controllers get to react before the next look. */
const PAUSE_MS = 100;
/** A namespace that is being emptied, or a pod that is starting, shows nothing for longer. */
const LONG_PAUSE_MS = 1000;
/** Beyond these limits, a controller is moving on from the checkpoint as it did the first time. */
const TRIES_PER_KEY = 6;
const MOST_ROUNDS = 25;

/** What the earlier rounds did. */
export interface History {
  /** How many there were, less those that waited for pods to start. */
  readonly rounds: number;
  /** How often each key was written or deleted. */
  readonly tries: ReadonlyMap<string, number>;
  /** Whether the last one removed a pod or put one back. */
  readonly movedPods: boolean;
  /** The keys that the last one failed to write, because something else wrote them first. */
  readonly lost: ReadonlySet<string>;
}

export const NO_HISTORY: History = { rounds: 0, tries: new Map(), movedPods: true, lost: new Set() };

export interface Round extends Differences {
  /** The keys that it changes, less those that expire. */
  readonly keys: readonly string[];
  /** Those of them that are ConfigMaps and Secrets. */
  readonly settings: ReadonlySet<string>;
  /** The pods that it removes or puts back. */
  readonly moved: readonly StoredPod[];
  /** Whether the nodes' containers and files are to be seen to. */
  readonly sweeps: boolean;
  /** It changes no object, and no pod is starting. */
  readonly isQuiet: boolean;
  readonly pauseMs: number;
  /** What the next round is told, whatever comes of the writes. */
  readonly history: Omit<History, "lost">;
}

export function isWorthTrying({ key }: { readonly key: string }, { tries }: History): boolean {
  return (tries.get(key) ?? 0) < TRIES_PER_KEY;
}

/** Gives `undefined` if no further round would help. */
export function decideRound(
  found: Differences,
  history: History,
  {
    podsAreStarting,
    realNodes,
  }: { readonly podsAreStarting: boolean; readonly realNodes: ReadonlySet<string> },
): Round | undefined {
  // Without a pod that will not stay, its owner would make others for as long as they were deleted.
  if (found.writes.some((each) => isIn("pods", each.key) && !isWorthTrying(each, history))) return undefined;
  // A pod that was put back and has gone again cannot start until what ended it, such as its owner, is rewound.
  const waitsForPods = podsAreStarting && !found.writes.some((each) => hasGoneAgain(each, history));
  const rounds = history.rounds + (waitsForPods ? 0 : 1);
  if (rounds > MOST_ROUNDS) return undefined;

  // While pods start, their owners rightly say so, and the pods may make things that they need.
  const removals = found.removals.filter(
    (each) => isWorthTrying(each, history) && (!waitsForPods || each.pod),
  );
  const writes = dueNow(
    found.writes.filter((each) => isWorthTrying(each, history)),
    { waitsForPods, lost: history.lost },
  );
  const keys = keysOf({ removals, writes });
  const tries = new Map(history.tries);
  for (const key of keys) tries.set(key, (tries.get(key) ?? 0) + 1);

  const removedPods = removals.flatMap(({ pod }) => pod ?? []);
  const createdPods = writes.filter((each) => isIn("pods", each.key) && isCreation(each));
  const moved = [...removedPods, ...createdPods.map(({ value }) => podOf(value))];
  const settings = new Set(keys.filter((key) => isIn("configmaps", key) || isIn("secrets", key)));
  const showsLate =
    removedPods.some((pod) => pod.isPending && needsKubelet(pod, realNodes)) ||
    writes.some(({ wasTerminating }) => wasTerminating);
  return {
    removals,
    writes,
    keys,
    settings,
    moved,
    // Nodes are swept once more after pods have moved, for a sandbox that was still being made.
    sweeps: history.movedPods || moved.length + settings.size > 0,
    isQuiet: keys.length === 0 && !podsAreStarting,
    pauseMs: showsLate ? LONG_PAUSE_MS : PAUSE_MS,
    history: { rounds, tries, movedPods: moved.length > 0 },
  };
}

/** The keys that fail a rewind if they still differ at its end. A controller may have its way with a status. */
export function keysThatMustMatch({ removals, writes }: Differences): string[] {
  return keysOf({ removals, writes: writes.filter(({ isOnlyStatus }) => !isOnlyStatus) });
}

function hasGoneAgain(write: Write, { tries }: History): boolean {
  return isIn("pods", write.key) && isCreation(write) && tries.has(write.key);
}

function keysOf({ removals, writes }: Differences): string[] {
  return [...removals.filter((each) => !expires(each)), ...writes].map(({ key }) => key);
}

/** Leaves out the writes that are better made in a later round. */
function dueNow(
  writes: readonly Write[],
  { waitsForPods, lost }: { readonly waitsForPods: boolean; readonly lost: ReadonlySet<string> },
): Write[] {
  const makesVolume = writes.some((write) => isIn("persistentvolumes", write.key) && isCreation(write));
  return writes.filter((write) => {
    // A claim that is seen before its volume is marked as lost. If a kubelet sees that, it waits half a minute.
    if (isIn("persistentvolumeclaims", write.key)) return true;
    if (makesVolume && isIn("pods", write.key) && podOf(write.value).claims.length > 0) return false;
    // A starting pod may need what the last round failed to write.
    if (lost.has(write.key) && !isCreation(write) && !write.isOnlyStatus) return true;
    // A slice waits until the one that was made in its place can go, or their controller drops one of them.
    return !waitsForPods || (isCreation(write) && !isManagedSlice(write));
  });
}
