import type { Cancel } from "../../../base/cancel.ts";
import { hasCode, KindredError, messageOf } from "../../../base/errors.ts";
import { mapConcurrently } from "../../../base/concurrency.ts";
import { StepResult } from "../../../base/steps/result.ts";
import type { Step, StepContext } from "../../../base/steps/runner.ts";
import type { ClusterAccess } from "../../../contract/cluster.ts";
import type { StartOptions } from "../../../contract/operations.ts";
import type { Scope } from "../../context/context.ts";
import { bootedContainers, type Call, newLiveCluster } from "../../run/call.ts";
import { runPlan } from "../../run/plan.ts";
import { isOfBalancer, remakeBalancer, remakeSteps } from "../../remake/cluster.ts";
import { BOOTS_AT_ONCE, type Resume, resumeSteps } from "../../power/resume.ts";
import { apiEndpoint, publishedEndpoint } from "../../cluster/credentials.ts";
import { findMembers, type Members, membersOf } from "../../cluster/members.ts";
import { type Note, prunedContainers } from "../../cluster/notes.ts";
import { reservedAddresses } from "../../network/address-label.ts";
import { bootedNode, type NodeHandle } from "../../node/handle.ts";
import { startContainer } from "../../node/start.ts";
import { checkAddresses, dependsOnStartOrder, startInFormerOrder } from "./addresses.ts";
import { refreshKubeconfig } from "./kubeconfig.ts";
import { mendNetwork } from "./network.ts";

/** `check` may refuse the cluster. It runs under the lock, before anything is started. */
export function startCluster(
  cluster: ClusterAccess,
  scope: Scope,
  options: StartOptions,
  check?: (call: Call, members: Members) => Promise<void>,
): Promise<void> {
  const { ready, bootTimeoutMs } = options;
  return runPlan({ command: "start cluster", scope, cluster, options }, async (call) => {
    const { provider } = call;
    const pruned = await prunedContainers(provider, cluster.name, call);
    const stillRunning: string[] = [];
    const resume: Resume = { ...call, ...newLiveCluster(), ready, stillRunning };
    const before = new StepResult<Members>();
    const steps: Step[] = [
      ...remakeSteps(call, pruned),
      {
        id: "members",
        needs: ["remake"],
        async run({ signal }) {
          const { containers, nodes } = await findMembers(provider, cluster.name, { signal });
          // A balancer may be half made.
          before.value = membersOf(cluster.name, pruned.some(isOfBalancer) ? nodes : containers);
          stillRunning.push(...nodes.filter(({ container }) => container.running).map(({ name }) => name));
          await check?.({ ...call, signal }, before.value);
        },
      },
      {
        id: "nodes",
        title: "Starting nodes",
        needs: ["members"],
        run: (context) => startNodes(resume, before.value, { ...context, bootTimeoutMs, pruned }),
      },
      ...resumeSteps(resume),
      {
        id: "refresh-kubeconfig",
        needs: ["certificates"],
        run(context) {
          const former =
            publishedEndpoint(pruned.find(isOfBalancer)?.ports ?? []) ?? apiEndpoint(before.value);
          const hasMoved = apiEndpoint(resume.members.value)?.port !== former?.port;
          return refreshKubeconfig({ ...call, ...context }, resume.members.value, { ...options, hasMoved });
        },
      },
    ];
    return { steps, mustKeepRunning: () => bootedContainers(resume) };
  });
}

async function startNodes(
  resume: Resume,
  before: Members,
  context: StepContext & Pick<StartOptions, "bootTimeoutMs"> & { readonly pruned: readonly Note[] },
): Promise<void> {
  const { provider, cluster } = resume;
  const ordered = dependsOnStartOrder(before);
  const { signal, pruned } = context;
  const start = (node: NodeHandle, options: Cancel = { signal }): Promise<void> =>
    startContainer(provider, node, options).catch(explainFailure(node));
  await mendNetwork(resume, { members: before, starting: before.containers }, context);
  if (ordered) await startInFormerOrder(provider, before, { signal, start });

  const boot = async (node: NodeHandle, signal: AbortSignal): Promise<NodeHandle> => {
    await start(node, { signal });
    return bootedNode(provider, node.container.id, { signal, timeoutMs: context.bootTimeoutMs });
  };
  const booted = await mapConcurrently(before.containers, boot, { signal, limit: BOOTS_AT_ONCE });
  const note = pruned.find(isOfBalancer);
  if (note) {
    const made = remakeBalancer(
      { ...resume, signal },
      { note, members: membersOf(cluster.name, booted) },
      context,
    );
    booted.push(await made.catch(explainFailure(note)));
  }
  const members = (resume.members.value = membersOf(cluster.name, booted));
  const hasMoved = booted.some(
    ({ network, container }) => network.ipv4 !== reservedAddresses(container.labels)?.ipv4,
  );
  if ((hasMoved || note) && members.controlPlanes.length > 1)
    await checkAddresses(cluster.name, members, context);
}

export function explainFailure({ name }: { readonly name: string }): (cause: unknown) => never {
  return (cause) => {
    if (!hasCode(cause, "PORT_IN_USE", "ADDRESS_IN_USE")) throw cause;
    throw new KindredError(cause.code, `node "${name}" cannot start: ${messageOf(cause)}`, {
      remedy: "Stop whatever took it while the cluster was stopped, then start the cluster again.",
      cause,
    });
  };
}
