// Runs the operations that still give a graph of steps.
import { runSteps } from "../../base/steps/runner.ts";
import { type Call, callOf, type Plan } from "./call.ts";
import { type Operation, runOperation } from "./operation.ts";
import { watchContainers } from "./watch.ts";

export function runPlan(operation: Operation, plan: (call: Call) => Promise<Plan>): Promise<void> {
  return runOperation(operation, async (run) => {
    const { steps, oneAtATime, live, mustKeepRunning = () => [], removeReplaced } = await plan(callOf(run));
    if (removeReplaced) run.removeReplacedLast(removeReplaced);
    await runSteps(steps, {
      signal: run.signal,
      emit: run.emit,
      oneAtATime,
      onUndo: run.onUndo,
      watch: (signal) => watchContainers(run.until(signal), mustKeepRunning),
    });
    if (live && operation.kubeconfig)
      run.addToKubeconfig({ members: live.members.value, api: live.api.value });
  });
}
