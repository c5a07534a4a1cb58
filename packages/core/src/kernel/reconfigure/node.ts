// Changes one running node, or puts it back. Its journal is written first, so that either can be done again after a kill.
import { KindredError } from "../../base/errors.ts";
import { OWNER_LABEL } from "../../contract/names.ts";
import type { KubernetesVersion } from "../../plan/kubeadm/version.ts";
import { ownSettings } from "../../plan/nodes.ts";
import { noteOf, notesAmong } from "../cluster/notes.ts";
import { readRecord } from "../cluster/record.ts";
import type { Run } from "../context/context.ts";
import { withHelperContainer } from "../images/helper-container.ts";
import type { NodeHandle } from "../node/handle.ts";
import { saveNodeFiles } from "../remake/protect.ts";
import { documentsOf, isSame, type NodeFacts, type NodeState } from "./documents.ts";
import { restoreBackup, takeBackup, writablePaths, writeState } from "./files.ts";
import { PROXY_PROBE, runProbes } from "./health.ts";
import {
  dropJournal,
  JOURNAL,
  type Journal,
  type NodeTarget,
  parseStored,
  readJournal,
  writeJournal,
} from "./mark.ts";
import { bothChanges, type NodeChange, planNodeChange } from "./plan.ts";
import { factsOf, restartNode } from "./restart.ts";

export interface PlannedNode {
  readonly node: NodeHandle;
  readonly facts: NodeFacts;
  readonly from: NodeState;
  readonly target: NodeTarget;
  readonly change: NodeChange;
}

export interface ChangeOptions {
  readonly bootTimeoutMs?: number | undefined;
  readonly isOneWay?: boolean;
}

/** Plans from the record that the node itself holds. Rejects if a patch does not fit. */
export async function planRunningNode(
  run: Run,
  node: NodeHandle,
  {
    target,
    newVersion,
  }: { readonly target: NodeTarget; readonly newVersion?: KubernetesVersion | undefined },
): Promise<PlannedNode> {
  const [facts, record] = await Promise.all([factsOf(run, node), readRecord(node, run)]);
  if (!record) {
    throw new KindredError("UNREADABLE_RECORD", `node "${node.name}" holds no record of its cluster`, {
      remedy: `Remove it with \`kindred delete node ${node.name} --name ${run.cluster.name}\`.`,
    });
  }
  const from = { record, own: ownSettings(node.container.labels) };
  return { node, facts, from, target, change: planNodeChange({ ...facts, from, to: target, newVersion }) };
}

export function changesNothing({ from, target, change }: PlannedNode): boolean {
  return (
    !change.remakes &&
    change.restarts.length + change.rewrites.length === 0 &&
    isSame(from.record, target.record)
  );
}

export async function changeNode(
  run: Run,
  { node, facts, from, target, change }: PlannedNode,
  { bootTimeoutMs, isOneWay }: ChangeOptions = {},
): Promise<void> {
  const [earlier, { silent }] = await run.all(
    (run) => readJournal(node, run),
    (run) => runProbes(node, [PROXY_PROBE], run),
    // Its volume is looked at before it stops, and a node of an early release has saved no files there.
    async (run) => change.remakes && !(await isNoted(run, node)) && saveNodeFiles(run, node, from.record),
  );
  const written = [from, target].flatMap((state) => writablePaths(state, documentsOf(facts, state)));
  const journal: Journal = {
    stage: "changing",
    before: earlier?.before ?? { ...from, id: node.container.id, ports: node.container.ports },
    target,
    change: earlier ? bothChanges(earlier.change, change) : change,
    written: [...new Set([...(earlier?.written ?? []), ...written])],
    hasProxy: silent.length === 0,
    isOneWay,
  };
  await takeBackup(run, node, facts, journal);
  await writeJournal(node, journal, run);
  await carryOut(run, node, { journal, from, change, isRepair: false, bootTimeoutMs });
}

/** Does again all that a killed call was doing to a node. */
export function finishNode(run: Run, node: NodeHandle, journal: Journal): Promise<void> {
  if (journal.stage === "reverting") return putBackNode(run, node, journal);
  const { before, change, isOneWay } = journal;
  // Only a node that has its new container is given a later etcd.
  const remaining = isOneWay ? { ...change, remakes: false, resetsRuntime: false } : change;
  return carryOut(run, node, { journal, from: before, change: remaining, isRepair: true });
}

export async function putBackNode(run: Run, node: NodeHandle, journal: Journal): Promise<void> {
  const { before, target, hasProxy } = journal;
  if (node.running) await writeJournal(node, { ...journal, stage: "reverting" }, run);
  // A remake stops the kubelet first, and may have failed before the container changed.
  const restarts = [...journal.change.restarts, ...(journal.change.remakes ? (["kubelet"] as const) : [])];
  const restored = await restartNode(run, node, {
    from: target,
    to: before,
    change: { ...journal.change, restarts, remakes: node.container.id !== before.id },
    ports: before.ports,
    hasProxy,
    isRepair: true,
    async write(run, booted, facts) {
      if (!node.running) await writeJournal(booted, { ...journal, stage: "reverting" }, run);
      await restoreBackup(run, booted, facts, journal);
    },
  });
  await dropJournal(restored, run);
}

/** Not every engine can copy from a stopped container, so that one's volume is read from another. */
export async function journalOf(run: Run, node: NodeHandle): Promise<Journal | undefined> {
  if (node.running) return readJournal(node, run);
  const { image, volume } = noteOf(run.cluster.name, node.container);
  const mounts = [{ type: "volume", name: volume, target: "/var" } as const];
  const { stdout } = await withHelperContainer(run, { image, mounts }, (helper) =>
    helper.exec({ argv: ["cat", JOURNAL] }, run),
  );
  return parseStored<Journal>(stdout, node);
}

async function isNoted({ provider, cluster, signal }: Run, { container }: NodeHandle): Promise<boolean> {
  const volumes = await provider.volumes.list({ [OWNER_LABEL]: cluster.name }, { signal });
  return notesAmong(volumes).some(({ id }) => id === container.id);
}

async function carryOut(
  run: Run,
  node: NodeHandle,
  {
    journal,
    ...how
  }: ChangeOptions & { journal: Journal; from: NodeState; change: NodeChange; isRepair: boolean },
): Promise<void> {
  const { target: to, hasProxy } = journal;
  const { from, change } = how;
  const changed = await restartNode(run, node, {
    ...how,
    to,
    hasProxy,
    ports: node.container.ports,
    write: (run, node, facts) => writeState(run, node, { facts, from, to, change }),
  });
  await writeJournal(changed, { ...journal, stage: "changed" }, run);
}
