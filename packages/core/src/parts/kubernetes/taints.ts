import type { KubernetesApi } from "../../contract/cluster.ts";
import { ignoring } from "../../base/errors.ts";
import { type NodeObject, NOT_READY_TAINT, reportsReady } from "./readiness.ts";
import type { Cancel } from "../../contract/provider/index.ts";

/** A lone node must run ordinary pods, and back load balancers. */
export async function admitWorkloads(api: KubernetesApi, name: string, { signal }: Cancel): Promise<void> {
  const path = `/api/v1/nodes/${name}`;
  for (;;) {
    const node = (await api.request({ path }, { signal })) as NodeObject;
    const body = withoutTaint(node, "node-role.kubernetes.io/control-plane", {
      "node.kubernetes.io/exclude-from-external-load-balancers": null,
    });
    // A conflict means that the kubelet or a controller changed the node meanwhile.
    if (await api.request({ method: "PATCH", path, body }, { signal }).catch(ignoring("CONFLICT"))) return;
  }
}

/**
 * The controller manager lifts this taint from a Ready node just as it makes the first pods. Those that
 * come a moment too soon wait out the scheduler's back-off.
 */
export async function liftNotReadyTaint(api: KubernetesApi, name: string, { signal }: Cancel): Promise<void> {
  const path = `/api/v1/nodes/${name}`;
  const tolerated = ignoring("NOT_FOUND", "CONFLICT");
  const node = (await api.request({ path }, { signal }).catch(tolerated)) as NodeObject | undefined;
  if (!node || !reportsReady(node)) return;
  const body = withoutTaint(node, NOT_READY_TAINT);
  await api.request({ method: "PATCH", path, body }, { signal }).catch(tolerated);
}

function withoutTaint({ metadata, spec }: NodeObject, key: string, labels?: object): object {
  return {
    metadata: { resourceVersion: metadata.resourceVersion, labels },
    spec: { taints: spec?.taints?.filter((taint) => taint.key !== key) },
  };
}
