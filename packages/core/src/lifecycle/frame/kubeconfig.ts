import type { Cancel } from "../../base/cancel.ts";
import type { Emit, Reporting } from "../../base/events.ts";
import { apiEndpoint, clusterKubeconfig, serverUrl } from "../../parts/cluster/credentials.ts";
import { checkKubeconfig, mergeKubeconfig, removeFromKubeconfigs } from "../../parts/kubeconfig/files.ts";
import type { KubeconfigTarget } from "../../parts/kubeconfig/paths.ts";
import type { LiveCluster, Operation, Plan } from "./call.ts";

function targetOf({ scope, options: { kubeconfig } }: Operation): KubeconfigTarget | undefined {
  return kubeconfig === false ? undefined : { path: kubeconfig, env: scope.env };
}

export async function checkKubeconfigOf(operation: Operation, options: Cancel): Promise<void> {
  const target = targetOf(operation);
  if (target && operation.kubeconfig === "add") await checkKubeconfig(target, options);
}

/**
 * It comes last. So a create that fails never takes the user's current context away, and a kubeconfig that
 * cannot be changed does not keep a deleted cluster's nodes alive.
 */
export async function changeKubeconfig(
  operation: Operation,
  { live }: Plan,
  context: Reporting,
): Promise<void> {
  const { name } = operation.cluster;
  const target = targetOf(operation);
  if (target && operation.kubeconfig === "remove") await removeFromKubeconfigs(name, target, context);
  if (!target || operation.kubeconfig !== "add" || !live) return;
  await mergeKubeconfig(await clusterKubeconfig(name, live.members.value, context), target, context);
  warnIfOutOfReach(live, context.emit);
}

function warnIfOutOfReach({ members, api }: LiveCluster, emit: Emit): void {
  const endpoint = apiEndpoint(members.value);
  if (!endpoint || api.value.isDirect()) return;
  emit({
    type: "warning",
    message: `The cluster runs, but this machine cannot reach it at ${serverUrl(endpoint)}, so kubectl will not connect.`,
    remedy:
      "If the engine is on another machine, forward that port, or set networking.apiServerAddress to an " +
      "address of that machine. In a container on the cluster's network, use `export kubeconfig --internal`.",
  });
}
