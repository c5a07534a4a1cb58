// What a start waits for. After a boot, the API describes a node's former run until its programs report again.
import type { Cancel } from "../../base/cancel.ts";
import { hasCode, ignoring } from "../../base/errors.ts";
import { formatSeconds } from "../../base/wait.ts";
import type { Work } from "../../base/work.ts";
import type { KubernetesApi, Node } from "../../contract/cluster.ts";
import type { LiveCluster } from "../context/context.ts";
import { findNode } from "../kubernetes/nodes.ts";
import { getObject, listObjects, pathOf } from "../kubernetes/objects.ts";
import { type Condition, nodeReady, reverseQuery, waitFor } from "../kubernetes/readiness.ts";
import type { NodeHandle } from "../node/handle.ts";
import tryServices from "./scripts/try-services.sh";

const LEADERS = ["kube-controller-manager", "kube-scheduler"];
/** An exit status of try-services.sh. */
const DNS_FAILED = 53;

/** Both times are by the engine's clock. The API's are cut to whole seconds. */
function isSinceBoot(time: string | undefined, { container }: NodeHandle): boolean {
  const started = Math.floor(Date.parse(container.startedAt ?? "") / 1000) * 1000;
  return time !== undefined && !(Date.parse(time) < started);
}

export function kubeletReported(api: KubernetesApi, node: NodeHandle): Condition {
  return async (signal) => {
    const conditions = (await findNode(api, node, { signal }))?.status?.conditions;
    const ready = conditions?.find(({ type }) => type === "Ready");
    return isSinceBoot(ready?.lastHeartbeatTime, node) ? undefined : `node ${node.name} to report`;
  };
}

/** No pod's status still shows a container from before the boot, and the control plane's own run again. */
export function podsReported(api: KubernetesApi, node: NodeHandle): Condition {
  return async (signal) => {
    const name = (await findNode(api, node, { signal }))?.metadata.name ?? node.name;
    const fieldSelector = `spec.nodeName=${name},status.phase=Running`;
    const pods = await listObjects(api, { resource: "pods", fieldSelector }, { signal });
    const pending = pods.find(({ metadata, status }) => {
      const isVital =
        metadata.namespace === "kube-system" && LEADERS.includes(metadata.labels?.["component"] ?? "");
      return status?.containerStatuses?.some(({ state }) =>
        state?.running ? !isSinceBoot(state.running.startedAt, node) : isVital,
      );
    });
    return pending && `pod ${pending.metadata.namespace}/${pending.metadata.name} to restart`;
  };
}

/**
 * One answer proves little after a start. A node may still send other queries to CoreDNS's former addresses,
 * and an API server that has moved stays listed at its former one for some seconds.
 */
export function servicesSettled(api: KubernetesApi, node: Node): Condition {
  return async (signal) => {
    const addressOf = async (namespace: string, name: string): Promise<string | undefined> =>
      (await getObject(api, { resource: "services", namespace, name }, { signal }))?.spec.clusterIP;
    const [dns, apiService] = await Promise.all([
      addressOf("kube-system", "kube-dns"),
      addressOf("default", "kubernetes"),
    ]);
    if (!dns || !apiService) return undefined;
    // Only a reply's first byte is read, which repeats the query's, and bash cannot read a zero.
    const query = reverseQuery(dns).fill("k", 0, 1);
    const escaped = query.toString("hex").replaceAll(/../g, "\\x$&");
    const argv = ["bash", "-c", tryServices, "try-services.sh", dns, escaped, apiService];
    const { exitCode } = await node.exec({ argv }, { signal });
    if (exitCode === 0) return undefined;
    return `${exitCode === DNS_FAILED ? "DNS" : "the API's Service"} to answer every time on ${node.name}`;
  };
}

/** Deletes the leases that the scheduler and the controller manager held before the boot. */
export async function releaseDeadLeases(
  api: KubernetesApi,
  controlPlanes: readonly NodeHandle[],
  options: Cancel,
): Promise<void> {
  for (const name of LEADERS) {
    const target = { resource: "leases", namespace: "kube-system", name } as const;
    const lease = await getObject(api, target, options);
    // Only a lease last renewed before every control plane's start is sure to have no holder.
    if (!lease || controlPlanes.some((node) => isSinceBoot(lease.spec.renewTime, node))) continue;
    // A lease that has changed since it was read has a holder after all.
    const body = { preconditions: { resourceVersion: lease.metadata.resourceVersion } };
    await api
      .request({ method: "DELETE", path: pathOf(target), body }, options)
      .catch(ignoring("NOT_FOUND", "CONFLICT"));
  }
}

/** kind's `--wait`, which only warns when time is up. */
export async function waitForControlPlanes(
  work: Work,
  { members, api }: LiveCluster,
  timeoutMs = 0,
): Promise<void> {
  if (timeoutMs <= 0) return;
  await work.step(
    `Waiting ≤ ${formatSeconds(timeoutMs)} for control-plane = Ready`,
    async ({ signal, progress, emit }) => {
      const started = performance.now();
      const conditions = members.controlPlanes.flatMap((node) => [
        kubeletReported(api, node),
        nodeReady(api, node),
      ]);
      try {
        await waitFor(conditions, { signal, progress, timeoutMs });
        emit({ type: "info", message: `Ready after ${formatSeconds(performance.now() - started)}` });
      } catch (error) {
        if (!hasCode(error, "NOT_READY")) throw error;
        emit({ type: "warning", message: error.message });
      }
    },
  );
}
