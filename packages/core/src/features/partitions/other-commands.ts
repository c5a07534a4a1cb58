// What other commands do about a cluster that may be partitioned.
import { KindredError } from "../../base/errors.ts";
import type { Node } from "../../contract/cluster.ts";
import type { Check } from "../../contract/operations.ts";
import { findMembers, type Members, membersOf } from "../../kernel/cluster/members.ts";
import type { Context, RemovalEvent, Run } from "../../kernel/context/context.ts";
import { connectApi } from "../../kernel/kubernetes/api.ts";
import { readyTimeout, waitFor } from "../../kernel/kubernetes/readiness.ts";
import { changePartitions } from "./change.ts";
import { heardFrom } from "./commands.ts";
import { controlPlanesOf, describePartition, onMainSide, sidesOf, withoutNodes } from "./sides.ts";
import { type Survey, surveyNodes } from "./survey.ts";

export async function checkPartitions(context: Context, members: Members): Promise<Check[]> {
  const { partitions } = await surveyNodes(context, members);
  return partitions.map((partition) => ({
    id: "partition",
    status: "warning",
    message: describePartition(partition),
    remedy: healCommand(context),
  }));
}

/** A node that is started leaves its partition. If it is in none and its side is cut off, it is cut off again. */
export async function followStart(run: Run, started: readonly Node[]): Promise<void> {
  const now = await survey(run);
  const partitions = withoutNodes(now.partitions, namesOf(started));
  await changePartitions(run, now, { partitions, waits: false });
}

/** A new node goes where it reaches the API, since it could not join otherwise. */
export async function placeNewNodes(run: Run, added: readonly Node[]): Promise<void> {
  const now = await survey(run);
  const { nodes } = now.members;
  const partitions = onMainSide(now.partitions, { nodes, moved: namesOf(added) });
  const cutOff = sidesOf(nodes, partitions).cutOff.flatMap((side) => side.nodes);
  if (controlPlanesOf(added).length > 0 && controlPlanesOf(cutOff).length > 0)
    throw partitioned(run, "a control plane cannot join while another is cut off");
  await changePartitions(run, now, { partitions, waits: false });
}

/** A drain ends only when the node's kubelet says that its pods are gone, so that node is let through. */
export async function prepareRemoval(run: Run, { name, through, willDrain }: RemovalEvent): Promise<void> {
  const now = await survey(run);
  const { nodes } = now.members;
  const { main } = sidesOf(nodes, now.partitions);
  if (!namesOf(main.nodes).includes(through.name))
    throw partitioned(run, `no node can be removed while "${through.name}" is cut off`);
  if (!willDrain || !namesOf(now.holders).includes(name)) return;
  run.onUndo(async (run) =>
    changePartitions(run, await survey(run), { partitions: now.partitions, waits: false }),
  );
  const partitions = onMainSide(now.partitions, { nodes, moved: [name] });
  await run.step(`Reconnecting node ${name}`, (run) =>
    changePartitions(run, now, { partitions, waits: true }),
  );
}

/** The node's address may soon be another container's. */
export async function forgetNode(run: Run, name: string): Promise<void> {
  const now = await survey(run);
  const isOther = (node: Node): boolean => node.name !== name;
  const members = membersOf(run.cluster.name, now.members.containers.filter(isOther));
  const others = { ...now, members, holders: now.holders.filter(isOther) };
  await changePartitions(run, others, { partitions: withoutNodes(now.partitions, [name]), waits: false });
}

export async function healForRewind(run: Run, members: Members): Promise<void> {
  const now = await surveyNodes(run, members);
  if (now.holders.length === 0) return;
  await run.step("Reconnecting the nodes", async (run) => {
    await changePartitions(run, now, { partitions: [], waits: true });
    const api = await connectApi(members, run);
    const conditions = members.nodes.map((node) => heardFrom(api, node));
    await waitFor(conditions, { signal: run.signal, progress: run.progress, timeoutMs: readyTimeout({}) });
  });
}

/** An update waits for every node that it changes, and would put the cluster back when one does not report. */
export async function refuseUpdate(context: Context, members: Members): Promise<void> {
  const [partition] = (await surveyNodes(context, members)).partitions;
  if (partition)
    throw partitioned(context, `the cluster cannot be changed while ${describePartition(partition)}`);
}

async function survey(context: Context): Promise<Survey> {
  return surveyNodes(context, await findMembers(context.provider, context.cluster.name, context));
}

function namesOf(nodes: readonly Node[]): string[] {
  return nodes.map(({ name }) => name);
}

function partitioned(context: Context, message: string): KindredError {
  return new KindredError("PARTITIONED", message, { remedy: `First run \`${healCommand(context)}\`.` });
}

function healCommand({ cluster }: Context): string {
  return `kindred delete partition --name ${cluster.name}`;
}
