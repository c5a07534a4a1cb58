import { StepResult } from "../../base/steps/result.ts";
import type { Step } from "../../base/steps/runner.ts";
import type { ClusterAccess } from "../../contract/cluster.ts";
import type { StartOptions } from "../../contract/operations.ts";
import type { Scope } from "../../contract/scope.ts";
import { runOperation } from "../../lifecycle/frame/run.ts";
import { resumePorts } from "../../lifecycle/resume/ports.ts";
import { kubeletReported, podsReported } from "../../lifecycle/resume/reported-since-boot.ts";
import { refitReservation } from "../../lifecycle/resume/reservation.ts";
import { servicesSettled } from "../../lifecycle/resume/services-settled.ts";
import { findMembers, requireMember } from "../../parts/cluster/members.ts";
import { requireRunning } from "../../parts/cluster/requirements.ts";
import { connectApi } from "../../parts/kubernetes/api.ts";
import { apiReady, readyTimeout, usable, waitFor } from "../../parts/kubernetes/readiness.ts";
import { bootedNode, type NodeHandle } from "../../parts/node/handle.ts";
import { startContainer } from "../../parts/node/start.ts";
import { remakePrunedNetwork } from "./network.ts";
import { explainFailure } from "./start.ts";

/** Without `ready` it does not wait for the API, which may need other nodes that are still stopped. */
export function startOneNode(
  cluster: ClusterAccess,
  scope: Scope,
  options: StartOptions & { readonly name: string },
): Promise<void> {
  return runOperation({ command: "start node", scope, cluster, options }, async (call) => {
    const { provider } = call;
    const before = await findMembers(provider, cluster.name, call);
    const stopped = await requireMember(cluster.name, before, { ...call, name: options.name });
    const isAwaited = (options.ready ?? false) !== false;
    if (isAwaited && stopped.role === "worker") requireRunning(cluster.name, [before.controlPlane]);
    const node = new StepResult<NodeHandle>();
    const steps: Step[] = [
      {
        id: "start-node",
        title: `Starting node ${stopped.name}`,
        async run({ signal }) {
          await remakePrunedNetwork({ ...call, signal }, before);
          await startContainer(provider, stopped, { signal }).catch(explainFailure(stopped));
          node.value = await bootedNode(provider, stopped.container.id, {
            signal,
            timeoutMs: options.bootTimeoutMs,
          });
          await refitReservation(provider, node.value, { signal });
          await resumePorts({ ...call, signal }, [node.value]);
        },
      },
      {
        id: "ready",
        title: "Waiting for the node and its DNS",
        skip: !isAwaited,
        async run(context) {
          const members = await findMembers(provider, cluster.name, context);
          const api = await connectApi(members, context);
          // The others may still send queries to the former addresses of its pods.
          const settled = members.nodes.flatMap((each) => (each.running ? [servicesSettled(api, each)] : []));
          const { value } = node;
          const conditions =
            value.role === "external-load-balancer"
              ? [apiReady(api)]
              : [kubeletReported(api, value), podsReported(api, value), ...usable(api, [value])];
          await waitFor([...conditions, ...settled], { ...context, timeoutMs: readyTimeout(options) });
        },
      },
    ];
    return { steps, oneAtATime: true, mustKeepRunning: () => (node.isSet ? [node.value] : []) };
  });
}
