import { apiEndpoint, clusterKubeconfig, serverUrl } from "../../parts/cluster/credentials.ts";
import { hasCode, messageOf } from "../../base/errors.ts";
import { mergeKubeconfig, removeFromKubeconfigs } from "../../parts/kubeconfig/files.ts";
import { DEFAULT_READY_TIMEOUT_MS, nodeReady, usable, waitFor } from "../../parts/kubernetes/readiness.ts";
import type { Step, StepContext } from "../../base/steps/runner.ts";
import { formatSeconds } from "../../base/steps/wait.ts";
import { type Creation, membersSoFar, nodesOf } from "./creation.ts";

/** The waits that the caller asked for, and the kubeconfig. They follow the given steps. */
export function finishingSteps(creation: Creation, needs: readonly string[]): Step[] {
  const { ready = false, waitMs = 0, kubeconfig } = creation.options;
  const timeoutMs = typeof ready === "number" ? ready : DEFAULT_READY_TIMEOUT_MS;
  return [
    {
      id: "wait",
      title: `Waiting ≤ ${formatSeconds(waitMs)} for control-plane = Ready`,
      needs,
      skip: waitMs <= 0,
      run: (context) => waitForControlPlanes(creation, waitMs, context),
    },
    {
      id: "ready",
      title: "Waiting for nodes, DNS and the default ServiceAccount",
      needs,
      skip: ready === false,
      run: (context) => waitFor(usable(creation.api.value, nodesOf(creation)), { ...context, timeoutMs }),
    },
    {
      // Last, so that a create that fails never takes the user's current context away.
      id: "kubeconfig",
      needs: ["wait", "ready"],
      skip: kubeconfig === false,
      run: (context) => writeKubeconfig(creation, context),
    },
  ];
}

async function waitForControlPlanes(
  creation: Creation,
  timeoutMs: number,
  context: StepContext,
): Promise<void> {
  const started = performance.now();
  const conditions = membersSoFar(creation).controlPlanes.map((node) => nodeReady(creation.api.value, node));
  try {
    await waitFor(conditions, { ...context, timeoutMs });
    context.emit({ type: "info", message: `Ready after ${formatSeconds(performance.now() - started)}` });
  } catch (error) {
    if (!hasCode(error, "NOT_READY")) throw error;
    context.emit({ type: "warning", message: messageOf(error) });
  }
}

async function writeKubeconfig(creation: Creation, context: StepContext): Promise<void> {
  const { cluster, scope, options } = creation;
  const members = membersSoFar(creation);
  const target = { path: options.kubeconfig === false ? undefined : options.kubeconfig, env: scope.env };
  await mergeKubeconfig(await clusterKubeconfig(cluster.name, members, context), target, context);
  context.onRollback(() => removeFromKubeconfigs(cluster.name, target, {}));

  const endpoint = apiEndpoint(members);
  if (!endpoint || creation.api.value.isDirect()) return;
  context.emit({
    type: "warning",
    message: `The cluster runs, but this machine cannot reach it at ${serverUrl(endpoint)}, so kubectl will not connect.`,
    remedy:
      "If the engine is on another machine, forward that port, or set networking.apiServerAddress to an " +
      "address of that machine. In a container on the cluster's network, use `export kubeconfig --internal`.",
  });
}
