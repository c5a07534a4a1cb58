import { StepResult } from "../../../base/steps/result.ts";
import type { Step } from "../../../base/steps/runner.ts";
import type { ClusterAccess } from "../../../contract/cluster.ts";
import type { StartOptions } from "../../../contract/operations.ts";
import type { Scope } from "../../context/context.ts";
import { runPlan } from "../../run/plan.ts";
import { confirmPorts } from "../../provision/confirm-ports.ts";
import { isOfBalancer, remakeSteps } from "../../remake/cluster.ts";
import { saveNodeFiles } from "../../remake/protect.ts";
import { renewCertificates } from "../../power/certificates.ts";
import { resumePorts } from "../../../features/ports/reopen.ts";
import { kubeletReported, podsReported } from "../../power/reported-since-boot.ts";
import { refitReservation } from "../../power/reservation.ts";
import { servicesSettled } from "../../power/services-settled.ts";
import { apiEndpoint } from "../../cluster/credentials.ts";
import { clusterPruned } from "../../cluster/discovery.ts";
import { findMembers, type Members, requireMember } from "../../cluster/members.ts";
import { prunedContainers } from "../../cluster/notes.ts";
import { requireRunning } from "../../cluster/requirements.ts";
import { connectApi } from "../../kubernetes/api.ts";
import { apiReady, readyTimeout, usable, waitFor } from "../../kubernetes/readiness.ts";
import { bootedNode, type NodeHandle } from "../../node/handle.ts";
import { startContainer } from "../../node/start.ts";
import { refreshKubeconfig } from "./kubeconfig.ts";
import { mendNetwork } from "./network.ts";
import { explainFailure } from "./start.ts";

/** Without `ready` it does not wait for the API, which may need other nodes that are still stopped. */
export function startOneNode(
  cluster: ClusterAccess,
  scope: Scope,
  options: StartOptions & { readonly name: string },
): Promise<void> {
  return runPlan({ command: "start node", scope, cluster, options }, async (call) => {
    const { provider } = call;
    const pruned = await prunedContainers(provider, cluster.name, call);
    if (pruned.some(isOfBalancer)) throw clusterPruned(cluster.name);
    const isAwaited = (options.ready ?? false) !== false;
    const node = new StepResult<NodeHandle>();
    const find = async (): Promise<{ before: Members; stopped: NodeHandle }> => {
      const before = await findMembers(provider, cluster.name, call);
      const stopped = await requireMember(cluster.name, before, { ...call, name: options.name });
      if (isAwaited && stopped.role === "worker") requireRunning(cluster.name, [before.controlPlane]);
      return { before, stopped };
    };
    const found = pruned.length > 0 ? undefined : await find();
    const steps: Step[] = [
      ...remakeSteps(call, pruned),
      {
        id: "start-node",
        title: `Starting node ${found?.stopped.name ?? options.name}`,
        async run(context) {
          const { signal, emit } = context;
          const { before, stopped } = found ?? (await find());
          await mendNetwork(call, { members: before, starting: [stopped] }, context);
          await startContainer(provider, stopped, { signal }).catch(explainFailure(stopped));
          const booted = (node.value = await bootedNode(provider, stopped.container.id, {
            signal,
            timeoutMs: options.bootTimeoutMs,
          }));
          if (booted.role === "external-load-balancer") return;
          const signer = booted.role === "worker" ? before.controlPlane : booted;
          if (signer.running) await renewCertificates(booted, signer, { signal, emit });
          await refitReservation(provider, booted, { signal });
          await saveNodeFiles(provider, cluster.name, booted, { signal });
          if (signer === booted) {
            const members = await findMembers(provider, cluster.name, { signal });
            const hasMoved = apiEndpoint(members)?.port !== apiEndpoint(before)?.port;
            await refreshKubeconfig({ ...call, signal }, members, { ...options, hasMoved });
          }
          await resumePorts({ ...call, signal }, [booted]);
          await confirmPorts({ ...call, signal }, (port) => port.node === booted.name);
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
