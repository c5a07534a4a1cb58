import type { Cancel } from "../../base/cancel.ts";
import { KindredError } from "../../base/errors.ts";
import type { Emit } from "../../base/events.ts";
import { CLUSTER_LABEL, contextName } from "../../contract/names.ts";
import { apiEndpoint, clusterKubeconfig, serverUrl } from "../cluster/credentials.ts";
import { otherEngineOf, withEngineRecord } from "../cluster/engine-record.ts";
import { checkKubeconfig, mergeKubeconfig, removeFromKubeconfigs } from "../kubeconfig/files.ts";
import type { KubeconfigTarget } from "../kubeconfig/paths.ts";
import type { Context, LiveCluster, Scope } from "../context/context.ts";
import type { KubeconfigOptions } from "../../contract/operations.ts";

function targetOf({ env }: Scope, { kubeconfig }: KubeconfigOptions): KubeconfigTarget | undefined {
  return kubeconfig === false ? undefined : { path: kubeconfig, env };
}

export async function checkKubeconfigFile(scope: Scope, options: KubeconfigOptions & Cancel): Promise<void> {
  const target = targetOf(scope, options);
  if (target) await checkKubeconfig(target, options);
}

/** Finding nothing to delete is no success if the cluster lives on another engine. */
export async function refuseIfElsewhere(context: Context, options: KubeconfigOptions): Promise<void> {
  const { provider, signal } = context;
  const { name } = context.cluster;
  const target = targetOf(context.scope, options);
  const other = target && (await otherEngineOf(name, { provider, target }, context));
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

export async function removeFromKubeconfig(context: Context, options: KubeconfigOptions): Promise<void> {
  const { provider, cluster } = context;
  const target = targetOf(context.scope, options);
  if (!target) return;
  const other = await otherEngineOf(cluster.name, { provider, target }, context);
  if (!other) return removeFromKubeconfigs(cluster.name, target, context);
  context.emit({
    type: "info",
    message: `Kept the kubeconfig's entries, which are for the cluster on ${other.description}.`,
  });
}

export async function addToKubeconfig(
  context: Context,
  live: LiveCluster,
  options: KubeconfigOptions,
): Promise<void> {
  const target = targetOf(context.scope, options);
  if (!target) return;
  const kubeconfig = await clusterKubeconfig(context.cluster.name, live.members, context);
  await mergeKubeconfig(await withEngineRecord(kubeconfig, context.provider, context), target, context);
  warnIfOutOfReach(live, context.emit);
}

function warnIfOutOfReach({ members, api }: LiveCluster, emit: Emit): void {
  const endpoint = apiEndpoint(members);
  if (!endpoint || api.isDirect()) return;
  emit({
    type: "warning",
    message: `The cluster runs, but this machine cannot reach it at ${serverUrl(endpoint)}, so kubectl will not connect.`,
    remedy:
      "If the engine is on another machine, forward that port, or set networking.apiServerAddress to " +
      "0.0.0.0. In a container on the cluster's network, use `export kubeconfig --internal`.",
  });
}
