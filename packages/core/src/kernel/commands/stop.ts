import { KindredError } from "../../base/errors.ts";
import type { ClusterAccess } from "../../contract/cluster.ts";
import type { StopOptions } from "../../contract/operations.ts";
import { findContainers, findMembers, requireMember } from "../cluster/members.ts";
import type { Run, Scope } from "../context/context.ts";
import type { NodeHandle } from "../node/handle.ts";
import { type Stopping, stopNodes } from "../power/stop-nodes.ts";
import { runOperation } from "../run/operation.ts";

export async function stopCluster(cluster: ClusterAccess, scope: Scope, options: StopOptions): Promise<void> {
  const graceSeconds = graceSecondsOf(options);
  await runOperation({ command: "stop cluster", scope, cluster, options }, async (run) => {
    const containers = await findContainers(run.provider, cluster.name, run);
    await stop(run, containers, { title: "Stopping nodes", graceSeconds, isWholeCluster: true });
  });
}

export async function stopOneNode(
  cluster: ClusterAccess,
  scope: Scope,
  options: StopOptions & { readonly name: string },
): Promise<void> {
  const graceSeconds = graceSecondsOf(options);
  await runOperation({ command: "stop node", scope, cluster, options }, async (run) => {
    const members = await findMembers(run.provider, cluster.name, run);
    const node = await requireMember(cluster.name, members, { signal: run.signal, name: options.name });
    await stop(run, [node], { title: `Stopping node ${node.name}`, graceSeconds, isWholeCluster: false });
  });
}

/** With no node running there is no step to show, but helpers and addons may still have to stop. */
function stop(
  run: Run,
  containers: readonly NodeHandle[],
  { title, ...how }: Stopping & { readonly title: string },
): Promise<void> {
  if (!containers.some(({ container }) => container.running)) return stopNodes(run, containers, how);
  return run.step(title, (run) => stopNodes(run, containers, how));
}

function graceSecondsOf({ graceMs }: StopOptions): number | undefined {
  if (graceMs === undefined) return undefined;
  if (Number.isFinite(graceMs) && graceMs >= 0) return Math.ceil(graceMs / 1000);
  throw new KindredError("INVALID_ARGUMENT", `graceMs must be 0 or more, not ${graceMs}`);
}
