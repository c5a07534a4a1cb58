// `create partition`, `get partitions` and `delete partition`.
import { KindredError } from "../../base/errors.ts";
import type { CallOptions } from "../../base/events.ts";
import type { ClusterAccess, KubernetesApi } from "../../contract/cluster.ts";
import { findMembers, type Members, requireMember, requireRunning } from "../../kernel/cluster/members.ts";
import { type Context, contextOf, type Scope } from "../../kernel/context/context.ts";
import { connectApi } from "../../kernel/kubernetes/api.ts";
import { findNode, hasTaint } from "../../kernel/kubernetes/nodes.ts";
import { type Condition, usable, waitUntilReady } from "../../kernel/kubernetes/readiness.ts";
import type { NodeHandle } from "../../kernel/node/handle.ts";
import { runOperation } from "../../kernel/run/operation.ts";
import { changePartitions } from "./change.ts";
import { hasMajority, sidesOf, withoutNodes } from "./sides.ts";
import { surveyNodes } from "./survey.ts";
import type { DeletePartitionOptions, Partition, PartitionOptions } from "./types.ts";

const UNREACHABLE_TAINT = "node.kubernetes.io/unreachable";

export async function createPartition(
  cluster: ClusterAccess,
  scope: Scope,
  options: PartitionOptions & { readonly nodes: readonly string[] },
): Promise<Partition> {
  const { loss = 100 } = options;
  if (!(Number.isFinite(loss) && loss > 0 && loss <= 100))
    throw new KindredError("INVALID_ARGUMENT", `a loss is a percentage above 0 and up to 100, not ${loss}`);
  if (options.nodes.length === 0) throw new KindredError("INVALID_ARGUMENT", "a partition needs a node");

  return runOperation({ command: "create partition", scope, cluster, options }, async (run) => {
    const members = await findMembers(run.provider, cluster.name, run);
    const nodes = await nodesCalled(run, members, options.nodes);
    requireRunning(cluster.name, [...nodes, ...pausedAmong(members)]);
    if (nodes.length === members.nodes.filter(({ running }) => running).length) {
      const message = `cluster "${cluster.name}" has no other running node to cut ${nodes.length > 1 ? "these" : "this one"} off from`;
      const remedy = `Name only the nodes of one side, or add a node with \`kindred create node --name ${cluster.name}\`.`;
      throw new KindredError("INVALID_ARGUMENT", message, { remedy });
    }
    const now = await surveyNodes(run, members);
    const partition = { nodes: nodes.map(({ name }) => name).sort(), loss };
    const partitions = [...withoutNodes(now.partitions, partition.nodes), partition];

    run.watch(nodes);
    run.onUndo(async (run) => {
      const after = await surveyNodes(run, await findMembers(run.provider, cluster.name, run));
      await changePartitions(run, after, { partitions: now.partitions, waits: false });
    });
    await run.step(`Cutting off ${partition.nodes.join(", ")}`, (run) =>
      changePartitions(run, now, { partitions, waits: true }),
    );
    if (loss === 100 && !hasMajority(members.nodes, sidesOf(members.nodes, partitions))) {
      const message = "No side has a majority of the control planes, so the API cannot answer on any.";
      run.emit({ type: "warning", message });
    }
    return partition;
  });
}

export async function listPartitions(
  cluster: ClusterAccess,
  scope: Scope,
  options: CallOptions,
): Promise<Partition[]> {
  const context = await contextOf(cluster, scope, options);
  const members = await findMembers(context.provider, cluster.name, context);
  return [...(await surveyNodes(context, members)).partitions];
}

export function deletePartition(
  cluster: ClusterAccess,
  scope: Scope,
  options: DeletePartitionOptions,
): Promise<string[]> {
  return runOperation({ command: "delete partition", scope, cluster, options }, async (run) => {
    const members = await findMembers(run.provider, cluster.name, run);
    const leaving = options.nodes?.length ? await nodesCalled(run, members, options.nodes) : members.nodes;
    requireRunning(cluster.name, pausedAmong(members));
    const now = await surveyNodes(run, members);
    const names = leaving.map(({ name }) => name);
    const change = { partitions: withoutNodes(now.partitions, names), waits: true };
    if (now.holders.length === 0) await changePartitions(run, now, change);
    else await run.step("Reconnecting the nodes", (run) => changePartitions(run, now, change));

    if ((options.ready ?? false) !== false) {
      const api = await connectApi(members, run);
      const nodes = sidesOf(members.nodes, change.partitions).main.nodes.filter(({ running }) => running);
      await waitUntilReady(run, options, [
        ...nodes.map((node) => heardFrom(api, node)),
        ...usable(api, nodes),
      ]);
    }
    return now.partitions.flatMap(({ nodes }) => nodes.filter((name) => names.includes(name))).sort();
  });
}

/** Kubernetes no longer takes the node for lost. */
export function heardFrom(api: KubernetesApi, node: NodeHandle): Condition {
  return async (signal) => {
    const object = await findNode(api, node, { signal });
    const ready = object?.status?.conditions?.find(({ type }) => type === "Ready");
    const isLost = object && (ready?.status === "Unknown" || hasTaint(object, UNREACHABLE_TAINT));
    return isLost ? `node ${node.name} to report` : undefined;
  };
}

async function nodesCalled(
  { cluster, signal }: Context,
  members: Members,
  names: readonly string[],
): Promise<NodeHandle[]> {
  const nodes = new Set<NodeHandle>();
  for (const name of names) nodes.add(await requireMember(cluster.name, members, { signal, name }));
  if (members.balancer && nodes.has(members.balancer)) {
    throw new KindredError("NOT_A_NODE", `"${members.balancer.name}" is the API balancer, and not a node`, {
      remedy: "Name only nodes. The balancer stays with the side that has the most control planes.",
    });
  }
  return [...nodes];
}

/** Their rules can be neither read nor changed. */
function pausedAmong({ nodes }: Members): NodeHandle[] {
  return nodes.filter(({ container }) => container.paused);
}
