import { KindredError } from "../../../base/errors.ts";
import { sleep } from "../../../base/wait.ts";
import type { Work } from "../../../base/work.ts";
import type { Etcd } from "../etcd/client.ts";
import { describeKeys } from "../keys.ts";
import { decideRound, type History, isWorthTrying, keysThatMustMatch, NO_HISTORY } from "./decide.ts";
import { Comparison, type Differences, isCreation } from "./differences.ts";
import type { Saved } from "./repairs.ts";
import { type ApiServer, awaitWatchCaches } from "./watch-caches.ts";
import type { Workloads } from "./workloads.ts";
import { applyDifferences } from "./writes.ts";

export interface Rewinding {
  readonly etcd: Etcd;
  readonly apiServers: readonly ApiServer[];
  readonly saved: Saved;
  readonly workloads: Workloads;
}

/**
 * Controllers keep running, and react to a rewind that is half done. So it is repeated until a look finds
 * nothing to do. No round relies on an earlier one's writes, which is how the next rewind finishes a killed one.
 * Resolves with the keys that it changed. `onRound` learns how many each round is about to change.
 */
export async function rewindInRounds(
  work: Work,
  rewinding: Rewinding,
  onRound: (keys: number) => void,
): Promise<string[]> {
  const { etcd, apiServers, saved, workloads } = rewinding;
  const { realNodes } = workloads;
  const comparison = new Comparison(etcd, saved, realNodes);
  for (let history = NO_HISTORY; ;) {
    const isFirstRound = history.rounds === 0;
    const starting = isFirstRound ? undefined : await workloads.findStarting(work);
    work.progress(starting ? `pod ${starting} to be Ready` : "controllers to come to rest");
    const found = await findDifferences(work, { comparison, workloads }, history);
    const round = decideRound(found, history, { podsAreStarting: starting !== undefined, realNodes });
    if (!round) return finish(found, history);

    const { keys, isQuiet, sweeps } = round;
    onRound(round.removals.length + round.writes.length);
    const { marks, lost } = await applyDifferences(work, { etcd, comparison }, round);
    const message = `Rewound ${keys.length}: ${keys.slice(0, 20).join(" ")}`;
    if (keys.length > 0) work.emit({ type: "debug", level: 1, message });
    if (isQuiet && !sweeps) return finish(found, history);

    await work.all(
      async (work) => {
        await awaitWatchCaches(work, apiServers, marks);
        if (marks.length > 0 || starting) await sleep(round.pauseMs, work);
      },
      (work) => sweeps && workloads.sweep(work, round, { isFirstRound }),
    );
    // Pods that were restarted are still to be waited for, though no object has changed.
    if (isQuiet && !workloads.hasTouchedPods) return finish(found, history);
    history = { ...round.history, lost };
  }
}

/** Pods that are to run anew are retired first. That takes seconds, so all is then compared again. */
async function findDifferences(
  work: Work,
  { comparison, workloads }: { readonly comparison: Comparison; readonly workloads: Workloads },
  history: History,
): Promise<Differences> {
  const retired = new Set<string>();
  for (;;) {
    const found = await comparison.differences(work, { isFirstRound: history.rounds === 0 });
    const due = found.writes
      .filter((write) => isCreation(write) && isWorthTrying(write, history))
      .map(({ key }) => key)
      .filter((key) => !retired.has(key) && workloads.runs(key));
    if (due.length === 0) return found;
    await workloads.retire(work, due);
    for (const key of due) retired.add(key);
  }
}

function finish(left: Differences, { tries }: History): string[] {
  const keys = keysThatMustMatch(left);
  if (keys.length === 0) return [...tries.keys()];
  const message = `these keep changing, and so differ from the checkpoint: ${describeKeys(keys)}`;
  const remedy =
    "Stop whatever writes them and rewind again, or take a checkpoint when the cluster is at rest.";
  throw new KindredError("REWIND_INCOMPLETE", message, { remedy });
}
