import { messageOf } from "../../base/errors.ts";
import { mapConcurrently } from "../../base/concurrency.ts";
import type { Step, StepContext } from "../../base/steps/runner.ts";
import { within } from "../../base/wait.ts";
import { OWNER_LABEL } from "../../contract/names.ts";
import type { ContainerSummary } from "../../contract/provider/index.ts";
import { notesAmong } from "../cluster/notes.ts";
import { recordIfReadable } from "../cluster/record.ts";
import type { NodeHandle } from "../node/handle.ts";
import { type EmptiedNode, endPods, PATIENCE_MS, prepareToStop } from "../node/shutdown.ts";
import type { Call } from "../run/call.ts";
import { listPublishers } from "../../features/ports/publishers.ts";
import { noteHelpers, saveNodeFiles } from "../remake/protect.ts";

/** What systemd has for its own shutdown, once the pods that need time have gone. */
const SHUTDOWN_SECONDS = 3;

export interface Stopping {
  readonly containers: readonly NodeHandle[];
  /** Takes the place of each pod's own grace period. */
  readonly graceSeconds?: number | undefined;
  /** The addons and added ports stop too. */
  readonly isWholeCluster: boolean;
  readonly title: string;
}

/** Pods go first, on all nodes, so that they have the API, DNS and each other while they exit. */
export function stopStep(call: Call, { containers, graceSeconds, isWholeCluster, title }: Stopping): Step {
  const { provider, cluster } = call;
  const running = containers.filter(({ container }) => container.running);
  return {
    id: "stop-nodes",
    title: running.length > 0 ? title : undefined,
    async run(context) {
      const [emptied, record, publishers, volumes] = await Promise.all([
        mapConcurrently(
          running,
          (node, signal) => endPods(provider, node, { ...context, signal, graceSeconds }),
          context,
        ),
        isWholeCluster
          ? within(PATIENCE_MS, (signal) => recordIfReadable(containers, { signal }), context)
          : undefined,
        isWholeCluster ? listPublishers({ ...call, ...context }) : [],
        provider.volumes.list({ [OWNER_LABEL]: cluster.name }, context),
      ]);
      if (record)
        await call.run.hooks((hooks) => hooks.clusterStopping?.(call.run.until(context.signal), record));

      // No node stops unless all have saved their memory. One that already has its note saves its other files itself.
      const hasNote = ({ id }: ContainerSummary): boolean =>
        notesAmong(volumes).some((note) => note.id === id);
      const prepare = async (each: EmptiedNode, signal: AbortSignal): Promise<void> => {
        const hasSaved = await prepareToStop(each, { signal });
        if (hasSaved || !hasNote(each.node.container))
          await saveNodeFiles(provider, cluster.name, each.node, { signal, record }).catch(
            warnOfPrune(context),
          );
      };
      await mapConcurrently(
        emptied.filter(({ answers }) => answers),
        prepare,
        context,
      );

      const balancer = containers.find(({ role }) => role === "external-load-balancer");
      if (record && !containers.every(({ container }) => hasNote(container)))
        await noteHelpers({ ...call, ...context }, balancer).catch(warnOfPrune(context));

      const stops = [
        ...publishers.map(({ container }) => ({ id: container.id, graceSeconds: 0 })),
        ...running.map((each) => ({
          id: each.container.id,
          graceSeconds: each === balancer ? 0 : SHUTDOWN_SECONDS,
        })),
      ];
      await mapConcurrently(
        stops,
        ({ id, graceSeconds }, signal) => provider.containers.stop(id, { signal, graceSeconds }),
        context,
      );
    },
  };
}

/** A stop must work on a full disk too. */
function warnOfPrune({ signal, emit }: StepContext): (error: unknown) => void {
  return (error) => {
    signal.throwIfAborted();
    const message = `The cluster might not survive a prune of stopped containers: ${messageOf(error)}`;
    emit({ type: "warning", message, remedy: "Start it before you prune." });
  };
}
