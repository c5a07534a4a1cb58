import { randomUUID } from "node:crypto";
import { withoutRepeatedWarnings } from "../../base/events.ts";
import { withChildSignal } from "../../base/steps/concurrency.ts";
import { runSteps } from "../../base/steps/runner.ts";
import { CLUSTER_LABEL } from "../../contract/names.ts";
import { keepLogsOfFailure } from "../logs/failure.ts";
import { createdBy } from "../provision/placement.ts";
import type { Call, Operation, Plan } from "./call.ts";
import { checkKubeconfigOf, kubeconfigStep } from "./kubeconfig.ts";

/**
 * Runs every operation that changes a cluster. `plan` refuses what it can, changes nothing, and gives the
 * steps. The frame owns the rest: progress, cancellation, the logs of a failure, undo and the kubeconfig.
 */
export function runOperation<Result>(
  operation: Operation,
  plan: (call: Call) => Promise<Plan<Result>>,
): Promise<Result> {
  const { scope, cluster, options } = operation;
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
    const call: Call = { scope, provider, cluster, callId: randomUUID(), signal, emit };

    const planned = await plan(call);
    await runSteps([...planned.steps, kubeconfigStep(operation, planned)], {
      ...call,
      oneAtATime: planned.oneAtATime,
      beforeRollback: () => reviewFailure(call, options),
    });
    return planned.result();
  });
}

/** Saves the logs of nodes that are about to be removed, and tells whether to go on and undo the call. */
async function reviewFailure(call: Call, { retain = false }: Operation["options"]): Promise<boolean> {
  const made = await createdBy(call).catch(() => []);
  if (!made.some(({ labels }) => labels[CLUSTER_LABEL])) return true;
  if (!call.signal.aborted) await keepLogsOfFailure(call);
  if (!retain) return true;
  const message = `Kept the nodes. Remove them with \`kindred delete cluster --name ${call.cluster.name}\`.`;
  call.emit({ type: "info", message });
  return false;
}
