import type { Cancel } from "../../base/cancel.ts";
import { KindredError } from "../../base/errors.ts";
import type { Emit, Reporting } from "../../base/events.ts";
import { CLUSTER_LABEL, contextName } from "../../contract/names.ts";
import { apiEndpoint, clusterKubeconfig, serverUrl } from "../cluster/credentials.ts";
import { otherEngineOf, withEngineRecord } from "../cluster/engine-record.ts";
import { checkKubeconfig, mergeKubeconfig, removeFromKubeconfigs } from "../kubeconfig/files.ts";
import type { KubeconfigTarget } from "../kubeconfig/paths.ts";
import type { LiveCluster, Operation, Plan } from "./call.ts";

function targetOf({ scope, options: { kubeconfig } }: Operation): KubeconfigTarget | undefined {
  return kubeconfig === false ? undefined : { path: kubeconfig, env: scope.env };
}

export async function checkKubeconfigOf(operation: Operation, options: Cancel): Promise<void> {
  const target = targetOf(operation);
  if (target && operation.kubeconfig === "add") await checkKubeconfig(target, options);
  if (target && operation.kubeconfig === "remove") await refuseIfElsewhere(operation, target, options);
}

/** Finding nothing to delete is no success if the cluster lives on another engine. */
async function refuseIfElsewhere(
  { scope, cluster: { name }, options }: Operation,
  target: KubeconfigTarget,
  { signal }: Cancel,
): Promise<void> {
  const provider = await scope.provider({ signal, onEvent: options.onEvent });
  const other = await otherEngineOf(name, { provider, target }, { signal });
  if (!other || (await provider.containers.list({ [CLUSTER_LABEL]: name }, { signal })).length > 0) return;
  const message = `cluster "${name}" is not on the engine in use, but was made on ${other.description}`;
  if (other.silence === undefined) {
    throw new KindredError("CLUSTER_NOT_FOUND", message, {
      remedy: "Switch to that engine, and delete it there.",
    });
  }
  throw new KindredError("ENGINE_UNAVAILABLE", `${message}, which could not be asked: ${other.silence}`, {
    remedy: `Start that engine, and delete it there. If the engine is gone for good, run \`kubectl config delete-cluster ${contextName(name)}\` and try again.`,
  });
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
  const provider = await operation.scope.provider(context);
  if (target && operation.kubeconfig === "remove") {
    const other = await otherEngineOf(name, { provider, target }, context);
    if (!other) await removeFromKubeconfigs(name, target, context);
    else
      context.emit({
        type: "info",
        message: `Kept the kubeconfig's entries, which are for the cluster on ${other.description}.`,
      });
  }
  if (!target || operation.kubeconfig !== "add" || !live) return;
  const kubeconfig = await clusterKubeconfig(name, live.members.value, context);
  await mergeKubeconfig(await withEngineRecord(kubeconfig, provider, context), target, context);
  warnIfOutOfReach(live, context.emit);
}

function warnIfOutOfReach({ members, api }: LiveCluster, emit: Emit): void {
  const endpoint = apiEndpoint(members.value);
  if (!endpoint || api.value.isDirect()) return;
  emit({
    type: "warning",
    message: `The cluster runs, but this machine cannot reach it at ${serverUrl(endpoint)}, so kubectl will not connect.`,
    remedy:
      "If the engine is on another machine, forward that port, or set networking.apiServerAddress to " +
      "0.0.0.0. In a container on the cluster's network, use `export kubeconfig --internal`.",
  });
}
