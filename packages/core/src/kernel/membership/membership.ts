// The changes to etcd, the balancer and the Node objects that go with a node joining or leaving.
import type { Cancel } from "../../base/cancel.ts";
import { ignoring } from "../../base/errors.ts";
import type { ApiRequest, ClusterRecord, KubernetesApi, Node } from "../../contract/cluster.ts";
import { canServeApi, listContainers, type Members, membersOf } from "../cluster/members.ts";
import { readRecord } from "../cluster/record.ts";
import type { Context } from "../context/context.ts";
import { connectApi } from "../kubernetes/api.ts";
import { findNode } from "../kubernetes/nodes.ts";
import { listObjects, pathOf } from "../kubernetes/objects.ts";
import { waitFor } from "../kubernetes/readiness.ts";
import { removeEtcdMember } from "../node/etcd.ts";
import { reconfigureBalancer } from "../provision/api-balancer.ts";
import { createdBy } from "../provision/containers.ts";
import { removeContainers } from "../provision/teardown.ts";

const API_TIMEOUT_MS = 60_000;

/** For a request that is safe to repeat: the API falters while control planes come and go. */
export async function requestWithRetry(
  api: KubernetesApi,
  request: ApiRequest,
  options: Cancel,
): Promise<void> {
  const send = async (signal: AbortSignal): Promise<undefined> => {
    await api.request(request, { signal }).catch(ignoring("NOT_FOUND", "CONFLICT"));
  };
  await waitFor([send], { signal: options.signal, timeoutMs: API_TIMEOUT_MS });
}

/** Deletes a Node whose container is gone, and its pods, which would otherwise linger for a minute. */
export async function deleteNodeObject(api: KubernetesApi, name: string, options: Cancel): Promise<void> {
  await requestWithRetry(api, { method: "DELETE", path: pathOf({ resource: "nodes", name }) }, options);
  const pods = { resource: "pods", fieldSelector: `spec.nodeName=${name}` } as const;
  const deletePods = async (signal: AbortSignal): Promise<undefined> => {
    const items = await listObjects(api, pods, { signal });
    for (const namespace of new Set(items.map(({ metadata }) => metadata.namespace))) {
      const path = pathOf({ ...pods, namespace, gracePeriodSeconds: "0" });
      await api.request({ method: "DELETE", path }, { signal });
    }
  };
  await waitFor([deletePods], { signal: options.signal, timeoutMs: API_TIMEOUT_MS });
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

/** Takes the nodes that a call was adding out of their cluster. It cannot be cancelled. */
export async function discardNodes({ provider, cluster }: Context, callId: string): Promise<void> {
  const made = await createdBy({ provider, callId });
  const all = await listContainers(provider, cluster.name, {});
  const leaving = all.filter(({ container }) => made.some(({ id }) => id === container.id));
  const staying = all.filter((node) => !leaving.includes(node));
  // A stopped cluster would keep this waiting. The next node of that name clears what stays behind.
  if (leaving.length === 0 || !canServeApi(staying)) return removeContainers(provider, made, {});

  const members = membersOf(cluster.name, staying);
  const [api, record] = await Promise.all([connectApi(members, {}), readRecord(members.controlPlane, {})]);
  for (const node of leaving) {
    const object = await findNode(api, node, {}).catch(ignoring("API_UNREACHABLE", "API_ERROR"));
    // A patch that names every joining node alike must not cost another node its Node.
    const name = object?.spec?.providerID?.endsWith(`/${node.name}`) ? object.metadata.name : node.name;
    if (node.role === "control-plane") await leaveEtcd({ members, record }, { ...node, name }, {});
    await removeContainers(provider, [node.container], {});
    await deleteNodeObject(api, name, {});
  }
}
