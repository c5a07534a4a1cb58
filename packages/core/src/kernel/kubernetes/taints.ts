import type { Cancel } from "../../base/cancel.ts";
import { ignoring } from "../../base/errors.ts";
import type { KubernetesApi } from "../../contract/cluster.ts";
import type { NodeHandle } from "../node/handle.ts";
import { CONTROL_PLANE_TAINT, findNode } from "./nodes.ts";
import { patchObject } from "./objects.ts";
import { readyTimeout, waitFor } from "./readiness.ts";

/** A lone node must run ordinary pods, and back load balancers. */
export async function admitWorkloads(api: KubernetesApi, node: NodeHandle, options: Cancel): Promise<void> {
  const labels = { "node.kubernetes.io/exclude-from-external-load-balancers": null };
  const unregistered = `node ${node.name} to register`;
  const tryOnce = async (signal: AbortSignal): Promise<string | undefined> => {
    const object = await findNode(api, node, { signal });
    if (!object) return unregistered;
    const { name, resourceVersion } = object.metadata;
    const taints = object.spec?.taints?.filter(({ key }) => key !== CONTROL_PLANE_TAINT);
    const patch = { metadata: { resourceVersion, labels }, spec: { taints } };
    // A conflict means that the kubelet or a controller changed the Node meanwhile.
    const patched = await patchObject(api, { resource: "nodes", name, patch }, { signal }).catch(
      ignoring("CONFLICT"),
    );
    return patched === undefined ? unregistered : undefined;
  };
  await waitFor([tryOnce], { ...options, timeoutMs: readyTimeout({}) });
}
