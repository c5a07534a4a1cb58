import { reconfigureBalancer } from "../api-balancer/haproxy.ts";
import type { Members } from "../../parts/cluster/members.ts";
import type { ClusterRecord } from "../../parts/cluster/record.ts";
import type { ApiRequest, KubernetesApi, Node } from "../../contract/cluster.ts";
import { ignoring } from "../../base/errors.ts";
import { waitFor } from "../../parts/kubernetes/readiness.ts";
import type { Cancel } from "../../contract/provider/index.ts";

const API_PATIENCE_MS = 60_000;

/** For a request that is safe to repeat: the API falters while control planes come and go. */
export async function insist(api: KubernetesApi, request: ApiRequest, options: Cancel): Promise<void> {
  const send = async (signal: AbortSignal): Promise<undefined> => {
    await api.request(request, { signal }).catch(ignoring("NOT_FOUND", "CONFLICT"));
  };
  await waitFor([send], { signal: options.signal, timeoutMs: API_PATIENCE_MS });
}

/** Deletes a Node whose container is gone, and its pods, which would otherwise linger for a minute. */
export async function deleteNodeObject(api: KubernetesApi, name: string, options: Cancel): Promise<void> {
  await insist(api, { method: "DELETE", path: `/api/v1/nodes/${name}` }, options);
  const onNode = `fieldSelector=spec.nodeName%3D${name}`;
  const deletePods = async (signal: AbortSignal): Promise<undefined> => {
    const { items } = (await api.request({ path: `/api/v1/pods?${onNode}` }, { signal })) as {
      items: { metadata: { namespace: string } }[];
    };
    for (const namespace of new Set(items.map(({ metadata }) => metadata.namespace))) {
      const path = `/api/v1/namespaces/${namespace}/pods?${onNode}&gracePeriodSeconds=0`;
      await api.request({ method: "DELETE", path }, { signal });
    }
  };
  await waitFor([deletePods], { signal: options.signal, timeoutMs: API_PATIENCE_MS });
}

/** kind's balancer is left alone: its health checks pass over a control plane that is gone. */
export async function balanceOver(
  controlPlanes: readonly Node[],
  { balancer, record }: Pick<Members, "balancer"> & { readonly record: ClusterRecord | undefined },
  options: Cancel,
): Promise<void> {
  if (!balancer || !record) return;
  await reconfigureBalancer(
    balancer,
    { controlPlanes, networking: record.config.cluster.networking },
    options,
  );
}
