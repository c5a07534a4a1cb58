import type { Cancel } from "../../base/cancel.ts";
import { ignoring } from "../../base/errors.ts";
import type { ApiRequest, ClusterRecord, KubernetesApi, Node } from "../../contract/cluster.ts";
import type { Members } from "../cluster/members.ts";
import { nodePath } from "../kubernetes/nodes.ts";
import { waitFor } from "../kubernetes/readiness.ts";
import { removeEtcdMember } from "../node/etcd.ts";
import { reconfigureBalancer } from "../provision/haproxy.ts";

const API_PATIENCE_MS = 60_000;

/** For a request that is safe to repeat: the API falters while control planes come and go. */
export async function requestWithRetry(
  api: KubernetesApi,
  request: ApiRequest,
  options: Cancel,
): Promise<void> {
  const send = async (signal: AbortSignal): Promise<undefined> => {
    await api.request(request, { signal }).catch(ignoring("NOT_FOUND", "CONFLICT"));
  };
  await waitFor([send], { signal: options.signal, timeoutMs: API_PATIENCE_MS });
}

/** Deletes a Node whose container is gone, and its pods, which would otherwise linger for a minute. */
export async function deleteNodeObject(api: KubernetesApi, name: string, options: Cancel): Promise<void> {
  await requestWithRetry(api, { method: "DELETE", path: nodePath(name) }, options);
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

/** `members` are those that stay. Call it while the leaving one still runs, since etcd may need its vote to let it go. */
export async function leaveEtcd(
  { members, record }: { readonly members: Members; readonly record: ClusterRecord | undefined },
  leaving: Parameters<typeof removeEtcdMember>[1],
  options: Cancel,
): Promise<void> {
  await removeEtcdMember(members.controlPlane, leaving, options);
  await balanceOver(members.controlPlanes, { ...members, record }, options);
}
