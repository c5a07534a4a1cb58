import type { Cancel } from "../../base/cancel.ts";
import type { CallOptions } from "../../base/events.ts";
import type { ClusterAccess } from "../../contract/cluster.ts";
import type { Scope } from "../../kernel/context/context.ts";
import { runPlan } from "../../kernel/run/plan.ts";
import { checkName, clearCheckpoint, readManifests } from "./store/store.ts";
import { findMembers, type Members } from "../../kernel/cluster/members.ts";
import { requireRunning } from "../../kernel/cluster/requirements.ts";

export async function deleteCheckpoint(
  cluster: ClusterAccess,
  scope: Scope,
  options: CallOptions & { readonly name: string },
): Promise<boolean> {
  const { name } = options;
  checkName(name);
  let existed = false;
  await runPlan({ command: "delete checkpoint", scope, cluster, options }, async (call) => {
    const members = await findMembers(call.provider, cluster.name, call);
    requireRunning(cluster.name, members.nodes);
    existed = (await readManifests(members.controlPlane, call)).some((each) => each.name === name);
    // Even if it is not listed, since a killed call may have left part of it.
    return { steps: [{ id: "remove", run: (context) => removeCheckpoint(members, name, context) }] };
  });
  return existed;
}

/** In order: the first node's manifest is the one that counts. */
export async function removeCheckpoint({ nodes }: Members, name: string, options: Cancel): Promise<void> {
  for (const node of nodes) await clearCheckpoint(node, name, options);
}
