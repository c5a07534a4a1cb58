// The two ends of a change that did not go through: a half-changed node is finished, or all nodes are put back.
import { hasCode, messageOf } from "../../base/errors.ts";
import { NODES_AT_ONCE } from "../../base/work.ts";
import { findMembers, type Members } from "../cluster/members.ts";
import type { Run } from "../context/context.ts";
import type { NodeHandle } from "../node/handle.ts";
import { settleFormerNodes } from "../remake/former.ts";
import { crashedComponent } from "./health.ts";
import { type Journal, readChangeMark } from "./mark.ts";
import { finishNode, journalOf, putBackNode } from "./node.ts";

/** The failures that doing the same again would only repeat. */
const FAULTS_OF_THE_CHANGE = [
  "BOOT_TIMEOUT",
  "CONTAINERD_FAILED",
  "CONTROL_PLANE_FAILED",
  "INVALID_CONFIG",
  "KUBEADM_FAILED",
  "KUBELET_FAILED",
  "NODE_DIED",
  "PODS_FAILED",
];

export interface JournaledNode {
  readonly node: NodeHandle;
  readonly journal: Journal;
}

/** For a start, whose nodes have booted. It leaves a working cluster, and the rest of the change to its command. */
export async function settleChange(run: Run, members: Members): Promise<Members> {
  const mark = await readChangeMark(members.controlPlane, run);
  if (!mark) return members;
  await finishHalfChanged(run, await journaledNodes(run, members.nodes));
  run.emit({
    type: "warning",
    message: `A \`kindred ${mark.command}\` was interrupted, and is not finished.`,
    remedy: "Repeat that command.",
  });
  return findMembers(run.provider, run.cluster.name, run);
}

export async function journaledNodes(run: Run, nodes: readonly NodeHandle[]): Promise<JournaledNode[]> {
  const journals = await run.map(nodes, (node, run) => journalOf(run, node), { limit: NODES_AT_ONCE });
  return nodes.flatMap((node, index) => (journals[index] ? { node, journal: journals[index] } : []));
}

export async function finishHalfChanged(run: Run, nodes: readonly JournaledNode[]): Promise<void> {
  for (const { node, journal } of nodes.filter(({ journal }) => journal.stage !== "changed")) {
    try {
      await run.step(`Finishing the interrupted change of ${node.name}`, (run) =>
        finishNode(run, node, journal),
      );
    } catch (error) {
      run.signal.throwIfAborted();
      const isFaulty = hasCode(error, ...FAULTS_OF_THE_CHANGE, "PORT_IN_USE", "ENGINE_ERROR");
      if (journal.stage === "reverting" || !isFaulty || !(await putBackNodes(run, error))) throw error;
      run.emit({ type: "warning", message: `The interrupted change did not work: ${messageOf(error)}` });
      return;
    }
  }
}

/** Puts back every node that has a journal, the last changed first. Tells whether the failure allowed that. */
export async function putBackNodes(run: Run, failure: unknown): Promise<boolean> {
  await settleFormerNodes(run);
  const { nodes } = await findMembers(run.provider, run.cluster.name, run);
  const changed = await journaledNodes(run, nodes);
  // An etcd that has started has also converted its data, which its former version would refuse.
  if (changed.some(({ journal }) => journal.isOneWay) && crashedComponent(failure) !== "etcd") return false;
  const isBroken = ({ journal }: JournaledNode): number => Number(journal.stage !== "changed");
  for (const { node, journal } of changed.toReversed().sort((a, b) => isBroken(b) - isBroken(a)))
    await run.step(`Putting ${node.name} back as it was`, (run) => putBackNode(run, node, journal));
  return true;
}
