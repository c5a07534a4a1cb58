import { KindredError } from "../../base/errors.ts";
import type { ClusterAccess } from "../../contract/cluster.ts";
import type { StopOptions } from "../../contract/operations.ts";
import type { Scope } from "../context/context.ts";
import { runPlan } from "../run/plan.ts";
import { stopStep } from "../power/stop-nodes.ts";
import { clusterNotFound } from "../cluster/discovery.ts";
import { findMembers, listContainers, requireMember } from "../cluster/members.ts";
import { prunedContainers } from "../cluster/notes.ts";

export async function stopCluster(cluster: ClusterAccess, scope: Scope, options: StopOptions): Promise<void> {
  const graceSeconds = graceSecondsOf(options);
  await runPlan({ command: "stop cluster", scope, cluster, options }, async (call) => {
    const containers = await listContainers(call.provider, cluster.name, call);
    // A cluster whose containers were pruned is a stopped one.
    if (containers.length === 0 && (await prunedContainers(call.provider, cluster.name, call)).length === 0)
      throw await clusterNotFound(call.provider, cluster.name, call);
    return {
      steps: [stopStep(call, { title: "Stopping nodes", containers, graceSeconds, isWholeCluster: true })],
    };
  });
}

export async function stopOneNode(
  cluster: ClusterAccess,
  scope: Scope,
  options: StopOptions & { readonly name: string },
): Promise<void> {
  const graceSeconds = graceSecondsOf(options);
  await runPlan({ command: "stop node", scope, cluster, options }, async (call) => {
    const members = await findMembers(call.provider, cluster.name, call);
    const node = await requireMember(cluster.name, members, { ...call, name: options.name });
    const title = `Stopping node ${node.name}`;
    return { steps: [stopStep(call, { title, containers: [node], graceSeconds, isWholeCluster: false })] };
  });
}

function graceSecondsOf({ graceMs }: StopOptions): number | undefined {
  if (graceMs === undefined) return undefined;
  if (Number.isFinite(graceMs) && graceMs >= 0) return Math.ceil(graceMs / 1000);
  throw new KindredError("INVALID_ARGUMENT", `graceMs must be 0 or more, not ${graceMs}`);
}
