import { within } from "../../base/wait.ts";
import { messageOf } from "../../base/errors.ts";
import { OWNER_LABEL } from "../../contract/names.ts";
import { notesAmong } from "../cluster/notes.ts";
import { recordIfReadable } from "../cluster/record.ts";
import type { Context, Run } from "../context/context.ts";
import type { NodeHandle } from "../node/handle.ts";
import { endPods, ANSWER_LIMIT_MS, prepareToStop } from "./shutdown.ts";
import { listHelpers } from "../provision/openings.ts";
import { noteHelpers, saveNodeFiles } from "../remake/protect.ts";

/** What systemd has for its own shutdown, once the pods that need time have gone. */
const SHUTDOWN_SECONDS = 3;

export interface Stopping {
  /** Takes the place of each pod's own grace period. */
  readonly graceSeconds?: number | undefined;
  /** The addons and the features' helpers stop too. */
  readonly isWholeCluster: boolean;
}

/** Pods go first, on all nodes, so that they have the API, DNS and each other while they exit. */
export async function stopNodes(
  run: Run,
  containers: readonly NodeHandle[],
  { graceSeconds, isWholeCluster }: Stopping,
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
    const hasSavedMemory = await prepareToStop(run, each);
    if (hasSavedMemory || !hasNote(each.node))
      await saveNodeFiles(run, each.node, record).catch(warnOfPrune(run));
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
