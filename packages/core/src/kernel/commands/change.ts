// What `update cluster` and `upgrade cluster` share: finding the cluster, and the mark of a change that is under way.
import { KindredError } from "../../base/errors.ts";
import { NODES_AT_ONCE } from "../../base/work.ts";
import type { ClusterRecord } from "../../contract/cluster.ts";
import { clusterPruned } from "../cluster/discovery.ts";
import { findMembers, type Members, membersOf, requireRecord, requireRunning } from "../cluster/members.ts";
import { prunedContainers } from "../cluster/notes.ts";
import { recordFile } from "../cluster/record.ts";
import { requireAddons } from "../context/addons.ts";
import type { Run } from "../context/context.ts";
import type { NodeHandle } from "../node/handle.ts";
import { isSame } from "../reconfigure/documents.ts";
import {
  type ChangeMark,
  dropChange,
  dropJournal,
  readChangeMark,
  writeChangeMark,
} from "../reconfigure/mark.ts";
import { journalOf } from "../reconfigure/node.ts";
import { finishHalfChanged, journaledNodes } from "../reconfigure/settle.ts";
import { isOfBalancer, remakeBalancer } from "../remake/cluster.ts";
import { protectCluster } from "../remake/protect.ts";
import { refuseFailedCreate } from "../run/failure.ts";

export interface OpenCluster {
  readonly members: Members;
  /** As it was before any unfinished change. */
  readonly record: ClusterRecord;
  readonly unfinished?: ChangeMark | undefined;
}

/** Refuses a cluster that cannot be changed. After a kill, it finishes the node that was half changed. */
export async function openForChange(run: Run, command: ChangeMark["command"]): Promise<OpenCluster> {
  const { provider, cluster, signal } = run;
  const [found, pruned] = await Promise.all([
    findMembers(provider, cluster.name, run),
    prunedContainers(provider, cluster.name, run),
  ]);
  if (pruned.some(({ volume }) => volume)) throw clusterPruned(cluster.name);
  const stopped = found.nodes.filter(({ running }) => !running);
  // A kill leaves at most one node stopped.
  const [node] = stopped;
  const stage = node && stopped.length === 1 && !node.container.paused && (await journalOf(run, node))?.stage;
  if (stage !== "changing" && stage !== "reverting") requireRunning(cluster.name, stopped);

  const isUnfinished = node !== undefined || (await readChangeMark(found.controlPlane, run)) !== undefined;
  if (isUnfinished) {
    await finishHalfChanged(run, await journaledNodes(run, found.nodes));
    const { nodes } = await findMembers(provider, cluster.name, run);
    for (const note of pruned.filter(isOfBalancer))
      await remakeBalancer(run, note, membersOf(cluster.name, nodes));
  } else if (pruned.some(isOfBalancer)) throw clusterPruned(cluster.name);

  const members = isUnfinished ? await findMembers(provider, cluster.name, run) : found;
  requireRunning(cluster.name, members.containers);
  const purpose = `${command.replace(" cluster", "")} it`;
  const [record, unfinished] = await Promise.all([
    requireRecord(cluster.name, members, { signal, purpose }),
    isUnfinished ? readChangeMark(members.controlPlane, run) : undefined,
    refuseFailedCreate(run, members),
  ]);
  requireAddons(run.scope.addons, record.config);
  if (unfinished && unfinished.command !== command) {
    const message = `a \`kindred ${unfinished.command}\` of cluster "${cluster.name}" is not finished`;
    throw new KindredError("CHANGE_UNFINISHED", message, { remedy: "Repeat that command first." });
  }
  return { members, record: unfinished?.from ?? record, unfinished };
}

/**
 * Marks the cluster as changing while `body` runs. The mark stays after a kill, and after a failure that could not be
 * undone. The undos that `body` registers are dropped once it has ended, or has called `commit`.
 */
export async function changeCluster<Result>(
  run: Run,
  mark: ChangeMark,
  body: (run: Run, commit: () => Promise<unknown>) => Promise<Result>,
): Promise<Result> {
  const found = await findMembers(run.provider, run.cluster.name, run);
  const killed = await readChangeMark(found.controlPlane, run);
  if (killed?.isCommitted) await commitChange(run, found);
  // A control plane that was added during a killed change has no mark, though the other nodes have journals.
  if (!killed && found.nodes.length > 1)
    await run.map(found.nodes, (node, run) => dropChange(node, run), { limit: NODES_AT_ONCE });
  const earlier = killed
    ? [killed.to, ...(killed.earlier ?? []).filter((each) => !isSame(each, killed.to))]
    : [];
  let hasEnded = false;
  run.onUndo(async (run) => {
    // The nodes then have no mark and no journal, just as if they had been put back.
    if (hasEnded) return;
    const members = await findMembers(run.provider, run.cluster.name, run);
    const isPutBack = (await journaledNodes(run, members.nodes)).length === 0;
    if (isPutBack && !(await readChangeMark(members.controlPlane, run))?.isCommitted)
      return end(run, members, mark.from);
    const message = `The cluster is partly changed. Repeat \`kindred ${mark.command}\` to finish that.`;
    run.emit({ type: "warning", message });
  });
  await markNodes(run, found.nodes, { ...killed, ...mark, earlier });

  let isCommitted = false;
  const commit = async (): Promise<Members> => {
    const members = await findMembers(run.provider, run.cluster.name, {});
    isCommitted = true;
    await commitChange(run.uncancellable(), members);
    return members;
  };
  const onUndo: Run["onUndo"] = (undo) => run.onUndo(async (run) => isCommitted || undo(run));
  const result = await body(Object.assign(run.until(run.signal), { onUndo }), commit);
  await end(run.uncancellable(), await commit(), mark.to);
  hasEnded = true;
  return result;
}

/** What has been done to the nodes so far is never put back, and the mark stays until the change is finished. */
async function commitChange(run: Run, { nodes, controlPlane }: Members): Promise<void> {
  const mark = await readChangeMark(controlPlane, run);
  if (mark && !mark.isCommitted) await markNodes(run, nodes, { ...mark, isCommitted: true });
  // An upgrade's first journal to be one-way is this node's, and keeps all from being put back while it is there.
  const others = nodes.filter((node) => node !== controlPlane);
  await run.map(others, (node, run) => dropJournal(node, run), { limit: NODES_AT_ONCE });
  await dropJournal(controlPlane, run);
}

async function markNodes(run: Run, nodes: readonly NodeHandle[], mark: ChangeMark): Promise<void> {
  await run.map(nodes, (node, run) => writeChangeMark(node, mark, run), { limit: NODES_AT_ONCE });
}

/** The control plane that the mark is read from loses it last. */
async function end(run: Run, members: Members, record: ClusterRecord): Promise<void> {
  const { nodes, controlPlane } = members;
  const limit = { limit: NODES_AT_ONCE };
  await run.map(nodes, (node, run) => node.writeFiles([recordFile(record)], run), limit);
  await protectCluster(run, members, record);
  await run.map(
    nodes.filter((node) => node !== controlPlane),
    (node, run) => dropChange(node, run),
    limit,
  );
  await dropChange(controlPlane, run);
}
