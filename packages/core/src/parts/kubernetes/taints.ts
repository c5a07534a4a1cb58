import type { Cancel } from "../../base/cancel.ts";
import { ignoring } from "../../base/errors.ts";
import type { KubernetesApi } from "../../contract/cluster.ts";
import type { NodeHandle } from "../node/handle.ts";
import { CONTROL_PLANE_TAINT, findNode, type NodeObject, nodePath } from "./nodes.ts";
import { readyTimeout, waitFor } from "./readiness.ts";

/** A lone node must run ordinary pods, and back load balancers. */
export async function admitWorkloads(api: KubernetesApi, node: NodeHandle, options: Cancel): Promise<void> {
  const labels = { "node.kubernetes.io/exclude-from-external-load-balancers": null };
  const tryOnce = async (signal: AbortSignal): Promise<string | undefined> => {
    const object = await findNode(api, node, { signal });
    const isDone = object && (await removeTaint(api, object, { key: CONTROL_PLANE_TAINT, labels, signal }));
    return isDone ? undefined : `node ${node.name} to register`;
  };
  await waitFor([tryOnce], { ...options, timeoutMs: readyTimeout({}) });
}

/** Resolves with `false` if the kubelet or a controller changed the node meanwhile. */
async function removeTaint(
  api: KubernetesApi,
  { metadata: { name, resourceVersion }, spec }: NodeObject,
  { key, labels, signal }: Cancel & { readonly key: string; readonly labels: object },
): Promise<boolean> {
  const body = {
    metadata: { resourceVersion, labels },
    spec: { taints: spec?.taints?.filter((taint) => taint.key !== key) },
  };
  return (
    (await api
      .request({ method: "PATCH", path: nodePath(name), body }, { signal })
      .catch(ignoring("CONFLICT"))) !== undefined
  );
}
