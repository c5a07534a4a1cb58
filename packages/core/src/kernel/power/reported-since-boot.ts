import type { Cancel } from "../../base/cancel.ts";
import { ignoring } from "../../base/errors.ts";
import type { KubernetesApi } from "../../contract/cluster.ts";
import { findNode, readObject } from "../kubernetes/nodes.ts";
import type { Condition } from "../kubernetes/readiness.ts";
import type { NodeHandle } from "../node/handle.ts";

// What the API says of a node dates from before its last start until its kubelet reports again.

interface Pod {
  readonly metadata: { name: string; namespace: string; labels?: Record<string, string> };
  readonly status?: { containerStatuses?: { state?: { running?: { startedAt?: string } } }[] };
}

interface Lease {
  readonly metadata: { readonly resourceVersion: string };
  readonly spec: { readonly renewTime?: string };
}

const LEADERS = ["kube-controller-manager", "kube-scheduler"];

/** Both times are by the engine's clock. The API's are cut to whole seconds. */
export function isSince(time: string | undefined, { container }: NodeHandle): boolean {
  const started = Math.floor(Date.parse(container.startedAt ?? "") / 1000) * 1000;
  return time !== undefined && !(Date.parse(time) < started);
}

export function kubeletReported(api: KubernetesApi, boot: NodeHandle): Condition {
  return async (signal) => {
    const ready = (await findNode(api, boot, { signal }))?.status?.conditions?.find(
      ({ type }) => type === "Ready",
    );
    return isSince(ready?.lastHeartbeatTime, boot) ? undefined : `node ${boot.name} to report`;
  };
}

/** No pod still claims a container from before the start, and the control plane's own run again. */
export function podsReported(api: KubernetesApi, boot: NodeHandle): Condition {
  return async (signal) => {
    const name = (await findNode(api, boot, { signal }))?.metadata.name ?? boot.name;
    const path = `/api/v1/pods?fieldSelector=spec.nodeName%3D${name},status.phase%3DRunning`;
    const { items } = (await api.request({ path }, { signal })) as { items: Pod[] };
    const pending = items.find(({ metadata, status }) => {
      const isVital =
        metadata.namespace === "kube-system" && LEADERS.includes(metadata.labels?.["component"] ?? "");
      return status?.containerStatuses?.some(({ state }) =>
        state?.running ? !isSince(state.running.startedAt, boot) : isVital,
      );
    });
    return pending && `pod ${pending.metadata.namespace}/${pending.metadata.name} to restart`;
  };
}

/** Spares the scheduler and the controllers from waiting out the leases of their former selves. */
export async function releaseDeadLeases(
  api: KubernetesApi,
  controlPlanes: readonly NodeHandle[],
  options: Cancel,
): Promise<void> {
  for (const name of LEADERS) {
    const path = `/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/${name}`;
    const lease = await readObject<Lease>(api, path, options);
    // Only a lease last renewed before every control plane's start is sure to have no holder.
    if (!lease || controlPlanes.some((boot) => isSince(lease.spec.renewTime, boot))) continue;
    await deleteUnlessRenewed(api, { path, resourceVersion: lease.metadata.resourceVersion }, options);
  }
}

/** A lease that has changed since it was read has a holder after all. */
export async function deleteUnlessRenewed(
  api: KubernetesApi,
  { path, resourceVersion }: { readonly path: string; readonly resourceVersion: string },
  options: Cancel,
): Promise<void> {
  const body = { preconditions: { resourceVersion } };
  await api.request({ method: "DELETE", path, body }, options).catch(ignoring("NOT_FOUND", "CONFLICT"));
}
