// Brings the running nodes of a cluster from one record to another, one at a time.
import { KindredError } from "../../base/errors.ts";
import { NODES_AT_ONCE } from "../../base/work.ts";
import type { ClusterRecord, NodeFile } from "../../contract/cluster.ts";
import { planBalancerContainer } from "../../plan/containers.ts";
import { type OwnSettings, ownSettings } from "../../plan/nodes.ts";
import { findMembers, type Members } from "../cluster/members.ts";
import { noteContainer, noteOf } from "../cluster/notes.ts";
import type { Context, LiveCluster, Run } from "../context/context.ts";
import { connectApi } from "../kubernetes/api.ts";
import { apiReady, readyTimeout, waitFor } from "../kubernetes/readiness.ts";
import { remakeBalancer } from "../remake/cluster.ts";
import { isSame } from "./documents.ts";
import { type NodeTarget, readChangeMark } from "./mark.ts";
import { changeNode, type ChangeOptions, changesNothing, type PlannedNode, planRunningNode } from "./node.ts";
import { type RecordChange, rewriteObjects } from "./objects.ts";
import { checkRemakable } from "./restart.ts";
import { putBackNodes } from "./settle.ts";

export interface Reconfiguration extends Pick<ChangeOptions, "bootTimeoutMs"> {
  readonly from: ClusterRecord;
  readonly to: ClusterRecord;
  /** All the files that `to` names. */
  readonly addonFiles: readonly NodeFile[];
  /** By node name. A node that is not listed keeps those that it has. */
  readonly own?: Readonly<Record<string, OwnSettings>> | undefined;
  /** The names of nodes to leave as they are. */
  readonly skip?: readonly string[] | undefined;
}

/** Call it within `changeCluster`. If the operation fails, then or later, every node is put back. */
export async function reconfigureNodes(run: Run, wanted: Reconfiguration): Promise<LiveCluster> {
  const { from, to, own = {}, skip = [] } = wanted;
  const members = await findMembers(run.provider, run.cluster.name, run);
  const addonFiles = encodeFiles(wanted.addonFiles);
  const [mark, planned] = await run.all(
    (run) => readChangeMark(members.controlPlane, run),
    (run) =>
      run.map(
        members.nodes.filter(({ name }) => !skip.includes(name)),
        (node, run) => {
          const target = {
            record: to,
            own: own[node.name] ?? ownSettings(node.container.labels),
            addonFiles,
          };
          return planRunningNode(run, node, { target });
        },
        { limit: NODES_AT_ONCE },
      ),
  );
  checkChanges(run, planned, members);

  const earlier = mark?.earlier ?? [];
  let hasReachedObjects = earlier.length > 0;
  run.onUndo(async (run) => {
    await putBackNodes(run, undefined);
    if (hasReachedObjects) await changeShared(run, { from: [to, ...earlier], to: from }, skip);
  });
  for (const each of planned) {
    const title = titleOf(each);
    const change = (run: Run): Promise<void> => changeNode(run, each, wanted);
    if (!changesNothing(each)) await (title ? run.step(title, change) : change(run));
  }
  hasReachedObjects = true;
  return changeShared(run, { from: [from, ...earlier], to }, skip);
}

export function encodeFiles(files: readonly NodeFile[]): NodeTarget["addonFiles"] {
  return Object.fromEntries(
    files.map(({ path, content }) => [path, Buffer.from(content).toString("base64")]),
  );
}

export function checkChanges(context: Context, planned: readonly PlannedNode[], members: Members): void {
  for (const { node, change } of planned) {
    if (change.remakes) checkRemakable(context, node, members);
    if (change.fixed.length === 0) continue;
    const message = `${change.fixed.join(", ")} of node "${node.name}" would change, which no cluster allows`;
    throw new KindredError("UPDATE_REFUSED", message, { remedy: "Check the config's kubeadm patches." });
  }
}

/** The cluster as it is now, once its API answers. */
export async function reconnect(context: Context): Promise<LiveCluster> {
  const { provider, cluster, signal } = context;
  const members = await findMembers(provider, cluster.name, { signal });
  const api = await connectApi(members, { signal, isStarting: true });
  await waitFor([apiReady(api)], { signal, timeoutMs: readyTimeout({}) });
  return { members, api };
}

function titleOf({ node, change: { remakes, restarts } }: PlannedNode): string | undefined {
  if (remakes) return `Making ${node.name} again`;
  return restarts.length > 0 ? `Restarting ${restarts.join(", ")} on ${node.name}` : undefined;
}

/** What belongs to no one node: the balancer, and the objects. */
async function changeShared(run: Run, change: RecordChange, skip: readonly string[]): Promise<LiveCluster> {
  const wanted = planBalancerContainer(change.to.config);
  const found = await findMembers(run.provider, run.cluster.name, run);
  const { balancer } = found;
  if (balancer && change.from.some(({ config }) => !isSame(planBalancerContainer(config), wanted))) {
    await noteContainer(run.provider, run.cluster.name, balancer.container);
    await run.step(`Making ${balancer.name} again`, (run) =>
      remakeBalancer(run, noteOf(run.cluster.name, balancer.container), found),
    );
  }
  const { members, api } = await reconnect(run);
  const nodes = members.nodes.filter(({ name }) => !skip.includes(name));
  const controlPlane = nodes.find(({ role }) => role === "control-plane") ?? members.controlPlane;
  await rewriteObjects(run, { api, members: { ...members, nodes, controlPlane } }, change);
  return { members, api };
}
