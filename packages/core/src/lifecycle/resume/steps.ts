import type { Members } from "../../parts/cluster/members.ts";
import type { ClusterRecord } from "../../parts/cluster/record.ts";
import type { ClusterAccess } from "../../contract/cluster.ts";
import type { Slot } from "../../operations/create/creation.ts";
import { type ClusterApi, connectApi } from "../../parts/kubernetes/api.ts";
import { apiReady, DEFAULT_READY_TIMEOUT_MS, usable, waitFor } from "../../parts/kubernetes/readiness.ts";
import type { Scope } from "../../contract/scope.ts";
import type { ReadyOptions } from "../../contract/api.ts";
import { bridgeApiService, findServiceSubnet } from "../speedups/service-bridge.ts";
import type { Provider } from "../../contract/provider/index.ts";
import { mapConcurrently } from "../../base/steps/concurrency.ts";
import type { Step, StepContext } from "../../base/steps/runner.ts";
import { startAddons } from "./addons.ts";
import { kubeletReported, podsReported, releaseDeadLeases } from "./reported-since-boot.ts";
import { servicesSettled } from "./services-settled.ts";

export const NODES_AT_ONCE = 16;

/** A cluster that is coming back, after a start or a restore. */
export interface Revival extends ReadyOptions {
  readonly scope: Scope;
  readonly provider: Provider;
  readonly cluster: ClusterAccess;
  /** Absent if kind made the cluster. */
  readonly record: ClusterRecord | undefined;
  /** The names of nodes that never stopped. */
  readonly stillRunning: readonly string[];
  /** Set by the step `nodes`, which the caller supplies. */
  readonly members: Slot<Members>;
  readonly api: Slot<ClusterApi>;
}

/** From booted nodes to a working cluster. The last step is `revived`. */
export function revivalSteps(revival: Revival): Step[] {
  const { scope, record, members, api, ready = false } = revival;
  const timeoutMs = typeof ready === "number" ? ready : DEFAULT_READY_TIMEOUT_MS;
  let deadline = 0;
  return [
    {
      id: "bridge",
      needs: ["nodes"],
      skip: record?.config.extensions.plain,
      optional: true,
      run: (context) => bridgeNodes(revival, context),
    },
    {
      id: "api",
      title: "Waiting for the API server",
      needs: ["nodes"],
      run: async (context) => {
        deadline = performance.now() + timeoutMs;
        api.value = await connectApi(members.value, context);
        await awaitApi(revival, { ...context, timeoutMs });
      },
    },
    {
      id: "addons",
      title: "Starting addons",
      needs: ["api"],
      skip: Object.keys(record?.config.extensions.addons ?? {}).length === 0,
      run: async (context) => record && startAddons(scope.addons, { ...revival, ...context, record }),
    },
    {
      id: "ready",
      title: "Waiting for nodes, DNS and the default ServiceAccount",
      needs: ["api"],
      skip: ready === false,
      run: (context) => {
        const { nodes } = members.value;
        const reported = nodes.flatMap((node) => [
          kubeletReported(api.value, node),
          podsReported(api.value, node),
        ]);
        const conditions = [
          ...reported,
          ...usable(api.value, nodes),
          ...nodes.map((node) => servicesSettled(api.value, node)),
        ];
        return waitFor(conditions, { ...context, timeoutMs: Math.max(deadline - performance.now(), 0) });
      },
    },
    { id: "revived", needs: ["bridge", "addons", "ready"] },
  ];
}

async function bridgeNodes(revival: Revival, { signal }: StepContext): Promise<void> {
  const members = revival.members.value;
  const serviceSubnet =
    revival.record?.config.cluster.networking.serviceSubnet ??
    (await findServiceSubnet(members.controlPlane, { signal }));
  if (serviceSubnet === undefined) return;
  await mapConcurrently(
    members.nodes.filter(({ name }) => !revival.stillRunning.includes(name)),
    (node, signal) => bridgeApiService(node, { members, serviceSubnet }, { signal }),
    { signal, limit: NODES_AT_ONCE },
  );
}

async function awaitApi(
  { members, api }: Revival,
  context: StepContext & { timeoutMs: number },
): Promise<void> {
  const leasesFree = async (signal: AbortSignal): Promise<undefined> => {
    await releaseDeadLeases(api.value, members.value.controlPlanes, { signal });
  };
  await waitFor([apiReady(api.value), leasesFree], context);
}
