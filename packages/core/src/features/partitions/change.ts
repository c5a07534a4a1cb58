// From the partitions that a cluster has to those that it should have.
import { isIPv6 } from "node:net";
import { NODES_AT_ONCE, type Work } from "../../base/work.ts";
import type { Node } from "../../contract/cluster.ts";
import type { Run } from "../../kernel/context/context.ts";
import { type Condition, waitFor } from "../../kernel/kubernetes/readiness.ts";
import { markPartitioned, unmarkPartitioned } from "./marker.ts";
import { addressesOf, type Family, KUBELET_PORT, rulesOf } from "./rules.ts";
import askKubeletsScript from "./scripts/ask-kubelets.sh";
import controlPlaneScript from "./scripts/control-plane.sh";
import setRulesScript from "./scripts/set-rules.sh";
import { controlPlanesOf, hasMajority, type Sides, sidesOf } from "./sides.ts";
import type { PartitionRecord, Survey } from "./survey.ts";
import type { Partition } from "./types.ts";

const CATCH_UP_LIMIT_MS = 180_000;
const LIMIT = { limit: NODES_AT_ONCE };

interface Change {
  readonly partitions: readonly Partition[];
  /** Without it, the change does not wait for the control planes, which may still be starting. */
  readonly waits: boolean;
}

/** Repeating a change that was cut short finishes it. */
export async function changePartitions(run: Run, now: Survey, { partitions, waits }: Change): Promise<void> {
  const { nodes, controlPlanes } = now.members;
  const sides = sidesOf<Node>(nodes, partitions);
  const cutOff = sides.cutOff.flatMap((side) => side.nodes).filter(({ running }) => running);
  const freed = now.holders.filter((node) => !cutOff.includes(node));
  const awaitsApi = waits && hasMajority(nodes, sides) && controlPlanesOf([...cutOff, ...freed]).length > 0;
  // These go on refusing the balancer until they have caught up, so that no client is sent to one too soon.
  const returning = awaitsApi ? controlPlanesOf(freed) : [];
  const record = { revision: now.revision + 1, partitions, holders: cutOff.map(({ name }) => name) };

  if (cutOff.length > 0) await markPartitioned(run);
  if (waits)
    await askKubelets(
      run,
      sides,
      cutOff.filter((node) => !now.holders.includes(node)),
    );
  await run.all(
    (run) =>
      run.map([...cutOff, ...returning], (node, run) => setRules(run, node, { now, sides, record }), LIMIT),
    (run) =>
      clearRules(
        run,
        freed.filter((node) => !returning.includes(node)),
      ),
  );
  try {
    const serving = controlPlanes.filter((node) => node.running && sides.main.nodes.includes(node));
    if (awaitsApi) await awaitControlPlanes(run, serving, returning);
  } finally {
    await clearRules(run.uncancellable(), returning);
  }
  // A paused node cannot be asked, and may have rules.
  if (cutOff.length === 0 && !nodes.some(({ container }) => container.paused)) await unmarkPartitioned(run);
}

async function setRules(
  work: Work,
  node: Node,
  { now, sides, record }: { readonly now: Survey; readonly sides: Sides; readonly record: PartitionRecord },
): Promise<void> {
  const pods = now.reports.get(node.name)?.pods ?? { subnets: [], routes: [] };
  const position = { node, sides, balancer: now.members.balancer, pods };
  // A kernel that gives the node no address of a family may have no tables for it either.
  const rules = (family: Family): string => (addressesOf([node], family)[0] ? rulesOf(position, family) : "");
  const argv = ["bash", "-c", setRulesScript, "set-rules.sh", JSON.stringify(record), rules(4), rules(6)];
  await node.run({ argv }, work);
}

async function clearRules(work: Work, nodes: readonly Node[]): Promise<void> {
  const argv = ["bash", "-c", setRulesScript, "set-rules.sh"];
  await work.map(nodes, (node, work) => node.run({ argv }, work), LIMIT);
}

/** Keeps `kubectl logs` and `exec` working on nodes that are about to lose the API. */
async function askKubelets(work: Work, { main }: Sides, nodes: readonly Node[]): Promise<void> {
  const urls = [...addressesOf(nodes, 4), ...addressesOf(nodes, 6)].map(
    (address) => `https://${isIPv6(address) ? `[${address}]` : address}:${KUBELET_PORT}`,
  );
  if (urls.length === 0) return;
  const argv = ["bash", "-c", askKubeletsScript, "ask-kubelets.sh", ...urls];
  const running = controlPlanesOf(main.nodes).filter((node) => node.running);
  await work.map(running, (node, work) => node.exec({ argv }, work), LIMIT);
}

/** The others may have to elect a leader of etcd, and those that return must catch up with it. */
async function awaitControlPlanes(
  { signal, progress }: Work,
  controlPlanes: readonly Node[],
  returning: readonly Node[],
): Promise<void> {
  const step =
    (name: "etcd" | "wake" | "api", awaited: string) =>
    (node: Node): Condition =>
    async (signal) => {
      const argv = ["bash", "-c", controlPlaneScript, "control-plane.sh", name];
      return (await node.exec({ argv }, { signal })).exitCode === 0
        ? undefined
        : `${awaited} on ${node.name}`;
    };
  const conditions = [
    ...controlPlanes.map(step("etcd", "etcd to answer")),
    ...returning.map(step("wake", "the kubelet to restart")),
    ...controlPlanes.map(step("api", "the API server to be ready")),
  ];
  await waitFor(conditions, { signal, progress, timeoutMs: CATCH_UP_LIMIT_MS });
}
