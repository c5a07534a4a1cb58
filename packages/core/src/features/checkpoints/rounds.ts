import type { Cancel } from "../../base/cancel.ts";
import { mapConcurrently } from "../../base/concurrency.ts";
import { sleep } from "../../base/wait.ts";
import type { Entry, Etcd } from "./etcd/client.ts";
import { isIn } from "./etcd/objects.ts";
import { podOf } from "./etcd/pods.ts";
import type { Session } from "../../kernel/kubernetes/session.ts";
import { Comparison, type Differences, isCreation, type Write } from "./differences.ts";
import { isFleeting, needsKubelet, type Situation } from "./rules.ts";
import { awaitWatchCaches, pathAtMark } from "./watch-caches.ts";
import type { Waiting } from "./wording.ts";
import type { Workloads } from "./workloads.ts";
import { applyDifferences, dueNow } from "./writes.ts";

/** How long controllers get to react before the next look. */
const QUIET_MS = 100;
/** A namespace that is being emptied, or a pod that is starting, shows nothing for longer. */
const LONG_QUIET_MS = 1000;
/** Beyond these, a controller is moving on from the checkpoint as it did the first time. */
const TRIES_PER_KEY = 6;
const ROUNDS = 25;

export interface Rewinding {
  readonly etcd: Etcd;
  readonly apiServers: readonly Session[];
  readonly saved: ReadonlyMap<string, Entry>;
  readonly workloads: Workloads;
}

/**
 * Controllers keep running, and react to a rewind that is half done. So it is repeated until a look finds
 * nothing to do. No round relies on an earlier one, which is how a killed rewind is finished by the next.
 * Resolves with the keys that it changed, and those that would not stay as they were.
 */
export async function rewindInRounds(
  rewinding: Rewinding,
  options: Waiting & { readonly debug: (message: string) => void; readonly onWork: (keys: number) => void },
): Promise<{ changed: string[]; restless: string[] }> {
  const { etcd, apiServers, saved, workloads } = rewinding;
  const { realNodes } = workloads;
  const comparison = new Comparison(etcd, saved.values());
  const tries = new Map<string, number>();
  const isWorthTrying = ({ key }: { readonly key: string }): boolean => (tries.get(key) ?? 0) < TRIES_PER_KEY;
  const onWritten = (entry: Entry): void => {
    if (saved.get(entry.key)?.value.equals(entry.value)) comparison.takeAsRight(entry);
  };
  const outcome = ({ removals, writes }: Differences): { changed: string[]; restless: string[] } => ({
    changed: [...tries.keys()],
    restless: keysOf({ removals, writes: writes.filter(({ isOnlyStatus }) => !isOnlyStatus) }),
  });
  let podsMoved = true;

  for (let round = 0; ;) {
    const isFirstRound = round === 0;
    const starting = isFirstRound ? undefined : await workloads.findStarting(options);
    options.progress(starting ? `pod ${starting} to be Ready` : "controllers to come to rest");
    const situation = { saved, realNodes, isFirstRound };
    const found = await findDifferences({ ...rewinding, comparison, situation, isWorthTrying }, options);
    // Without a pod that will not stay, its owner would make others for as long as they were deleted.
    const isHopeless = found.writes.some((each) => isIn("pods", each.key) && !isWorthTrying(each));
    if (isHopeless || (!starting && ++round > ROUNDS)) return outcome(found);

    // While pods start, their owners rightly say so, and the pods may make things that they need.
    const removals = found.removals.filter((each) => isWorthTrying(each) && (!starting || each.pod));
    const writes = dueNow(found.writes.filter(isWorthTrying), { podsAreStarting: starting !== undefined });
    options.onWork(removals.length + writes.length);
    const marks = await applyDifferences(etcd, { removals, writes }, { signal: options.signal, onWritten });
    const touched = keysOf({ removals, writes });
    for (const key of touched) tries.set(key, (tries.get(key) ?? 0) + 1);
    if (touched.length > 0) options.debug(`Rewound ${touched.length}: ${touched.slice(0, 20).join(" ")}`);
    if (touched.length === 0 && !starting && !podsMoved) return outcome(found);

    const removedPods = removals.flatMap(({ pod }) => pod ?? []);
    const createdPods = writes.filter((each) => isIn("pods", each.key) && isCreation(each));
    const moved = [...removedPods, ...createdPods.map(({ value }) => podOf(value))];
    const needsLong =
      removedPods.some((pod) => pod.isPending && needsKubelet(pod, realNodes)) ||
      writes.some(({ wasTerminating }) => wasTerminating);
    const letControllersReact = async (signal: AbortSignal): Promise<void> => {
      const paths = marks.map((mark) => pathAtMark(mark, comparison.apiVersions));
      await awaitWatchCaches(apiServers, paths, { signal });
      if (marks.length > 0 || starting) await sleep(needsLong ? LONG_QUIET_MS : QUIET_MS, { signal });
    };
    // Once more after pods have moved, for a sandbox that was still being made.
    const sweep = async (signal: AbortSignal): Promise<void> => {
      const settings = touched.filter((key) => isIn("configmaps", key) || isIn("secrets", key));
      if (podsMoved || moved.length + settings.length > 0)
        await workloads.sweep({ isFirstRound, moved, settings: new Set(settings) }, { ...options, signal });
    };
    await mapConcurrently([letControllersReact, sweep], (task, signal) => task(signal), options);
    podsMoved = moved.length > 0;
    // Pods that were restarted are still to be waited for, though no object has changed.
    if (touched.length === 0 && !starting && !workloads.hasTouchedPods) return outcome(found);
  }
}

interface Search extends Rewinding {
  readonly comparison: Comparison;
  readonly situation: Situation;
  readonly isWorthTrying: (write: Write) => boolean;
}

/** Pods that are to run anew are retired first. That takes seconds, so all is then compared again. */
async function findDifferences(search: Search, options: Cancel): Promise<Differences> {
  const { comparison, situation, workloads, isWorthTrying } = search;
  const retired = new Set<string>();
  for (;;) {
    const found = await comparison.differences(situation, options);
    const due = found.writes
      .filter((write) => isCreation(write) && isWorthTrying(write) && !retired.has(write.key))
      .map(({ key }) => key)
      .filter((key) => workloads.runs(key));
    if (due.length === 0) return found;
    await workloads.retire(due, options);
    for (const key of due) retired.add(key);
  }
}

function keysOf({ removals, writes }: Differences): string[] {
  return [...removals.filter((each) => !isFleeting(each)), ...writes].map(({ key }) => key);
}
