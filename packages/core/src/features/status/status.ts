import type { CallOptions } from "../../base/events.ts";
import type { ClusterAccess } from "../../contract/cluster.ts";
import type { Check } from "../../contract/operations.ts";
import { findMembers, type Members, membersOf } from "../../kernel/cluster/members.ts";
import { prunedContainers } from "../../kernel/cluster/notes.ts";
import { type Context, contextOf, type Scope } from "../../kernel/context/context.ts";
import { describePort, forwardsPorts, portFailure } from "../../kernel/host/port-forwarding.ts";
import { ExecMultiplexer } from "../../kernel/node/exec-multiplexer.ts";
import { type NodeHandle, nodeHandle } from "../../kernel/node/handle.ts";
import { measureUsage } from "./usage.ts";
import { traceOpening } from "../../kernel/provision/confirm-ports.ts";
import { listOpenings, type Opening } from "../../kernel/provision/openings.ts";
import { ownSettings } from "../../plan/nodes.ts";
import { type KubernetesFindings, lookAtKubernetes } from "./kubernetes.ts";
import { askInTime } from "./time-limit.ts";
import type { ClusterStatus, NodeStatus } from "./types.ts";

/** A port that has only just been published is not yet a fault. */
const LATE_PORT_MS = 4000;

/** Looks at every part of a cluster at once, so that one that hangs holds up no other. */
export async function clusterStatus(
  cluster: ClusterAccess,
  scope: Scope,
  options: CallOptions,
): Promise<ClusterStatus> {
  const context = await contextOf(cluster, scope, options);
  const { provider } = context;
  const listed = await findMembers(provider, cluster.name, context);
  // The first control plane is asked several things, and an exec for each would be most of the time.
  const multiplexer = new ExecMultiplexer({ startWaitMs: 700 });
  const handles = listed.containers.map((node) =>
    nodeHandle(provider, node.container, {
      isJustListed: true,
      ...(node === listed.controlPlane && { multiplexer }),
    }),
  );
  const members = membersOf(cluster.name, handles);
  const [machines, kubernetes, ports, pruned, ofFeatures] = await context
    .all(
      (context) => Promise.all(members.containers.map((node) => lookAtNode(context, node))),
      (context) => lookAtKubernetes(context, members),
      (context) => lookAtPorts(context, members),
      (context) => prunedContainers(provider, cluster.name, context),
      (context) => askFeatures(context, members),
    )
    .finally(() => multiplexer.close());

  const nodes = machines.map((node) => withReadiness(node, kubernetes));
  const start = startCommand(context);
  // While every node runs, a partition is the likeliest cause of any failure.
  const partition = ofFeatures.find(({ id }) => id === "partition");
  const blame = blaming(machines.every(({ state }) => state === "running") ? partition : undefined);
  const checks = nodes.every(({ state }) => state === "stopped")
    ? [failed("nodes", "The cluster is stopped", start)]
    : [
        ...nodes.flatMap((node) => checkNode(context, node, kubernetes)).map(blame),
        ...pruned.map(({ name }) =>
          failed("nodes", `The container ${name} is gone, but can be made again`, start),
        ),
        ...kubernetes.checks.map(blame),
        ...ofFeatures,
        ...ports.checks,
      ];
  return {
    name: cluster.name,
    provider: provider.name,
    ok: checks.every(({ status }) => status !== "failed"),
    nodes,
    checks,
    ports: ports.openings.map(({ port }) => port),
    endpoints: kubernetes.endpoints ?? [],
  };
}

/** What can be told of a node without Kubernetes. */
async function lookAtNode(context: Context, node: NodeHandle): Promise<NodeStatus> {
  const { name, role, network, container } = node;
  const { limits } = ownSettings(container.labels);
  const facts = { name, role, ipv4: network.ipv4, ipv6: network.ipv6, limits };
  if (!node.running) return { ...facts, state: container.paused ? "paused" : "stopped" };
  if (role === "external-load-balancer") return { ...facts, state: "running" };
  const reply = await askInTime(context, (context) => measureUsage(node, context));
  return "answer" in reply
    ? { ...facts, state: "running", usage: reply.answer }
    : { ...facts, state: "unresponsive" };
}

function withReadiness(node: NodeStatus, { ready }: KubernetesFindings): NodeStatus {
  const isReady = ready?.get(node.name);
  if (node.state !== "running" || isReady === undefined) return node;
  return { ...node, state: isReady ? "ready" : "not-ready" };
}

function checkNode(
  { cluster }: Context,
  { name, state }: NodeStatus,
  { record }: KubernetesFindings,
): Check[] {
  const command = (verb: string): string => `kindred ${verb} node ${name} --name ${cluster.name}`;
  const restart = `${command("stop")}\n${command("start")}`;
  if (state === "stopped" || state === "paused")
    return [failed("nodes", `Node ${name} is ${state}`, command("start"))];
  if (state === "unresponsive") return [failed("nodes", `Node ${name} does not answer`, restart)];
  if (state !== "not-ready") return [];
  const remedy = record?.config.cluster.networking.disableDefaultCNI
    ? "Install a pod network, as the config has disableDefaultCNI."
    : restart;
  return [failed("nodes", `Node ${name} is not Ready`, remedy)];
}

/** Only a port that does not lead into the cluster gets a check. The API, nodes and the cloud provider have their own. */
async function lookAtPorts(
  context: Context,
  members: Members,
): Promise<{ openings: Opening[]; checks: Check[] }> {
  const openings = await listOpenings(context, members);
  const others = openings.filter(({ port }) => port.origin !== "api");
  const isForwarded = others.length > 0 && forwardsPorts(await context.provider.info(context));
  const check = async (opening: Opening): Promise<Check[]> => {
    const { port, container } = opening;
    if (!container.running || container.paused) {
      const message = `Port ${describePort(port)} is closed`;
      return port.origin === "added" ? [failed("ports", message, startCommand(context))] : [];
    }
    if (!isForwarded) return [];
    const reply = await askInTime(context, (context) => traceOpening(context, opening, LATE_PORT_MS));
    if ("failure" in reply || reply.answer === "container") return [];
    const { message, remedy = "" } = portFailure(port, reply.answer);
    return [failed("ports", message, remedy)];
  };
  return { openings, checks: (await Promise.all(others.map(check))).flat() };
}

/** A feature that cannot tell adds no check, since the node or the API that it asks has its own. */
async function askFeatures(context: Context, members: Members): Promise<Check[]> {
  const replies = (await context.scope.features()).map((hooks) =>
    askInTime(context, async (context) => (await hooks.check?.(context, members)) ?? []),
  );
  return (await Promise.all(replies)).flatMap((reply) => ("answer" in reply ? reply.answer : []));
}

/** Gives a failed check the remedy of its cause, if there is one. */
function blaming(cause: Check | undefined): (check: Check) => Check {
  return (check) => (cause?.remedy && check.status === "failed" ? { ...check, remedy: cause.remedy } : check);
}

function startCommand({ cluster }: Context): string {
  return `kindred start cluster --name ${cluster.name}`;
}

function failed(id: string, message: string, remedy: string): Check {
  return { id, status: "failed", message, remedy };
}
