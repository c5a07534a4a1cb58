import { randomUUID } from "node:crypto";
import { hasCode } from "../../base/errors.ts";
import { withoutRepeatedWarnings } from "../../base/events.ts";
import { withChildSignal } from "../../base/concurrency.ts";
import { followedBy, runSteps, type Step } from "../../base/steps/runner.ts";
import { CLUSTER_LABEL } from "../../contract/names.ts";
import { removeClaim } from "./lock/claims.ts";
import { ClusterLock } from "./lock/lock.ts";
import { markFailedCreate } from "./failed-create.ts";
import { keepLogsOfFailure } from "../logs/failure.ts";
import { createdBy } from "../provision/placement.ts";
import type { Call, Operation, Plan } from "./call.ts";
import { changeKubeconfig, checkKubeconfigOf } from "./kubeconfig.ts";
import { watchContainers } from "./watch.ts";

/**
 * Runs every operation that changes a cluster. `plan` refuses what it can, changes nothing, and gives the
 * steps. The frame owns the rest: the lock, recovery from killed calls, progress, cancellation, the logs of
 * a failure, undo and the kubeconfig.
 */
export function runOperation(operation: Operation, plan: (call: Call) => Promise<Plan>): Promise<void> {
  const { scope, cluster, command, options } = operation;
  return withChildSignal(options, async (controller) => {
    const { signal } = controller;
    const emit = withoutRepeatedWarnings((event) => {
      try {
        options.onEvent?.(event);
      } catch (error) {
        // A listener that throws cancels the call, and must not get in the way of its undo.
        controller.abort(error);
      }
    });
    await checkKubeconfigOf(operation, { signal });
    const provider = await scope.provider({ signal, onEvent: emit });
    const { callId = randomUUID() } = options;
    const lock = new ClusterLock(provider, cluster.name, { call: callId, command });
    const made = { isWhole: false };
    const call: Call = {
      scope,
      provider,
      cluster,
      callId,
      signal,
      emit,
      markWhole() {
        made.isWhole = true;
        return lock.mark("whole");
      },
      whileCreating: (name, create) => lock.whileCreating(name, create),
      followsKilledCreate: false,
    };

    const holding = new AbortController();
    const leftovers = { exist: false };
    try {
      const dead = await lock.acquire(call);
      lock.hold(holding).catch((error: unknown) => holding.signal.aborted || controller.abort(error));
      const unresolved =
        dead.length > 0 ? await (await import("./recovery.ts")).recover(call, command, dead) : [];
      const planned = await plan({ ...call, followsKilledCreate: unresolved.length > 0 });
      // With the kubeconfig the call is done, and a cancellation that comes meanwhile is too late.
      const progress = { isDone: false };
      const last: Step = {
        id: "kubeconfig",
        run: (context) => changeKubeconfig(operation, planned, context).then(() => (progress.isDone = true)),
      };
      const shouldUndo = async (error: unknown): Promise<boolean> => {
        // A delete is waiting to remove all there is.
        if (progress.isDone || hasCode(error, "CLUSTER_DELETED")) return false;
        const undoes = await reviewFailure(call, { lock, planned, retain: options.retain });
        if (!undoes && planned.removeReplaced) leftovers.exist = true;
        if (!undoes && !made.isWhole) await markFailedCreate(call);
        return undoes;
      };
      await runSteps(followedBy(planned.steps, [last]), {
        signal,
        emit,
        oneAtATime: planned.oneAtATime,
        watch: (signal) => watchContainers(call, planned, { signal }),
        beforeRollback: shouldUndo,
        onRollbackFailure: () => (leftovers.exist = true),
      }).catch((error: unknown) => {
        if (!progress.isDone || hasCode(error, "CLUSTER_DELETED")) throw error;
      });
      if (planned.removeReplaced) {
        leftovers.exist = true;
        await lock.mark("whole");
        await planned.removeReplaced();
        leftovers.exist = false;
      }
      for (const claim of unresolved) await removeClaim(provider, claim);
    } finally {
      holding.abort();
      await (leftovers.exist ? lock.abandon() : lock.release().catch(() => lock.abandon())).catch(
        () => undefined,
      );
    }
  });
}

/** Saves the logs of nodes that are about to be removed, and tells whether to go on and undo the call. */
async function reviewFailure(
  call: Call,
  {
    lock,
    planned,
    retain,
  }: { readonly lock: ClusterLock; readonly planned: Plan; readonly retain: boolean | undefined },
): Promise<boolean> {
  // If the engine does not tell, there may be nodes.
  const made = await createdBy(call).catch(() => undefined);
  if (made?.every(({ labels }) => !labels[CLUSTER_LABEL])) return true;
  if (made && !call.signal.aborted) await keepLogsOfFailure(call);
  if (retain) {
    const { name } = call.cluster;
    const message = planned.removeReplaced
      ? `Kept the nodes. \`kindred start cluster --name ${name}\` removes them, and brings the old cluster back.`
      : `Kept the nodes. Remove them with \`kindred delete cluster --name ${name}\`.`;
    call.emit({ type: "info", message });
    return false;
  }
  await lock.mark("making").catch(() => undefined);
  return true;
}
