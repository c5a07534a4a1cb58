import type { Cancel } from "../../base/cancel.ts";
import { hasCode, KindredError, messageOf } from "../../base/errors.ts";
import { mapConcurrently } from "../../base/steps/concurrency.ts";
import type { Step, StepContext } from "../../base/steps/runner.ts";
import type { ClusterAccess } from "../../contract/cluster.ts";
import type { StartOptions } from "../../contract/operations.ts";
import type { Scope } from "../../contract/scope.ts";
import { bootedContainers, newLiveCluster } from "../../lifecycle/frame/call.ts";
import { runOperation } from "../../lifecycle/frame/run.ts";
import { BOOTS_AT_ONCE, type Resume, resumeSteps } from "../../lifecycle/resume/steps.ts";
import { apiEndpoint, serverUrl } from "../../parts/cluster/credentials.ts";
import { findMembers, type Members, membersOf } from "../../parts/cluster/members.ts";
import { reservedAddresses } from "../../parts/network/address-label.ts";
import { bootedNode, type NodeHandle } from "../../parts/node/handle.ts";
import { startContainer } from "../../parts/node/start.ts";
import { checkAddresses, dependsOnStartOrder, startInFormerOrder } from "./addresses.ts";
import { remakePrunedNetwork } from "./network.ts";

export function startCluster(cluster: ClusterAccess, scope: Scope, options: StartOptions): Promise<void> {
  const { ready, bootTimeoutMs } = options;
  return runOperation({ command: "start cluster", scope, cluster, options }, async (call) => {
    const before = await findMembers(call.provider, cluster.name, call);
    const stillRunning = before.nodes.filter(({ container }) => container.running).map(({ name }) => name);
    const resume: Resume = { ...call, ...newLiveCluster(), ready, stillRunning };
    const start: Step = {
      id: "nodes",
      title: "Starting nodes",
      run: (context) => startNodes(resume, before, { ...context, bootTimeoutMs }),
    };
    return {
      steps: [start, ...resumeSteps(resume)],
      mustKeepRunning: () => bootedContainers(resume),
    };
  });
}

async function startNodes(
  resume: Resume,
  before: Members,
  context: StepContext & Pick<StartOptions, "bootTimeoutMs">,
): Promise<void> {
  const { provider, cluster } = resume;
  const ordered = dependsOnStartOrder(before);
  const { signal } = context;
  const start = (node: NodeHandle, options: Cancel = { signal }): Promise<void> =>
    startContainer(provider, node, options).catch(explainFailure(node));
  await remakePrunedNetwork({ ...resume, ...context }, before);
  if (ordered) await startInFormerOrder(provider, before, { signal, start });

  const boot = async (node: NodeHandle, signal: AbortSignal): Promise<NodeHandle> => {
    await start(node, { signal });
    return bootedNode(provider, node.container.id, { signal, timeoutMs: context.bootTimeoutMs });
  };
  const booted = await mapConcurrently(before.containers, boot, { signal, limit: BOOTS_AT_ONCE });
  const members = (resume.members.value = membersOf(cluster.name, booted));
  const hasMoved = booted.some(
    ({ network, container }) => network.ipv4 !== reservedAddresses(container.labels)?.ipv4,
  );
  if (hasMoved && members.controlPlanes.length > 1) await checkAddresses(cluster.name, members, context);

  const endpoint = apiEndpoint(members);
  if (!endpoint || endpoint.port === apiEndpoint(before)?.port) return;
  context.emit({
    type: "warning",
    message: `The engine picks this cluster's API port at each start. It is now at ${serverUrl(endpoint)}.`,
    remedy: `Update your kubeconfig with \`kindred export kubeconfig --name ${cluster.name}\`.`,
  });
}

export function explainFailure({ name }: NodeHandle): (cause: unknown) => never {
  return (cause) => {
    if (!hasCode(cause, "PORT_IN_USE", "ADDRESS_IN_USE")) throw cause;
    throw new KindredError(cause.code, `node "${name}" cannot start: ${messageOf(cause)}`, {
      remedy: "Stop whatever took it while the cluster was stopped, then start the cluster again.",
      cause,
    });
  };
}
