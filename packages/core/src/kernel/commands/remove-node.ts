import type { Cancel } from "../../base/cancel.ts";
import { hasCode, KindredError, messageOf } from "../../base/errors.ts";
import type { Step, StepContext } from "../../base/steps/runner.ts";
import type { ClusterAccess, KubernetesApi, Node } from "../../contract/cluster.ts";
import type { RemoveNodeOptions } from "../../contract/operations.ts";
import type { Scope } from "../context/context.ts";
import { runPlan } from "../run/plan.ts";
import { deleteNodeObject, leaveEtcd, requestWithRetry } from "../membership/membership.ts";
import { listPrunedPorts, listPublishers } from "../../features/ports/publishers.ts";
import { discardNote, removeContainers, removeKindVolumes } from "../provision/teardown.ts";
import { ADMIN_KUBECONFIG } from "../cluster/credentials.ts";
import {
  canServeApi,
  findMembers,
  memberCalled,
  type Members,
  membersOf,
  nodeNotFound,
} from "../cluster/members.ts";
import { readRecord } from "../cluster/record.ts";
import { requireRunning } from "../cluster/requirements.ts";
import { connectApi } from "../kubernetes/api.ts";
import { type ClaimOnNode, claimsOnNode } from "../kubernetes/node-volumes.ts";
import {
  CONTROL_PLANE_TAINT,
  findNode,
  hasTaint,
  type NodeObject,
  nodePath,
  readObject,
} from "../kubernetes/nodes.ts";
import { configOfNode } from "../../plan/node-template.ts";

const DEFAULT_DRAIN_TIMEOUT_MS = 120_000;

export function removeNode(
  cluster: ClusterAccess,
  scope: Scope,
  options: RemoveNodeOptions & { readonly name: string },
): Promise<void> {
  const { force = false, drainTimeoutMs = DEFAULT_DRAIN_TIMEOUT_MS } = options;
  return runPlan({ command: "delete node", scope, cluster, options }, async (call) => {
    const { provider } = call;
    const all = await findMembers(provider, cluster.name, call);
    const node = await memberCalled(cluster.name, all, { ...call, name: options.name });
    const { name } = node ?? options;
    const members = membersWithout(cluster.name, all, name);
    const [api, record] = await Promise.all([
      connectApi(members, call),
      readRecord(members.controlPlane, call),
    ]);

    // A node whose container is already gone may still have its Node and its etcd member.
    const role = node?.role ?? roleInName(cluster.name, name);
    const object = node
      ? await findNode(api, node, call)
      : role
        ? await readObject<NodeObject>(api, nodePath(name), call)
        : undefined;
    if (!node && !object) throw nodeNotFound(cluster.name, all, name);
    const nodeName = object?.metadata.name ?? name;
    const config =
      record &&
      configOfNode(record.config.cluster, { name, role: role === "worker" ? role : "control-plane" });
    const leaving = {
      name: nodeName,
      handle: node,
      mounts: config?.extraMounts ?? [],
      others: members.nodes,
    };
    const refuseToLoseClaims = async (options: Cancel): Promise<void> => {
      const claims = force ? [] : await claimsOnNode(api, leaving, options);
      if (claims.length > 0) throw holdsVolumes(name, claims);
    };
    await refuseToLoseClaims(call);
    const claims = force ? await claimsOnNode(api, leaving, call) : [];
    const steps: Step[] = [
      {
        id: "drain",
        title: `Draining node ${name}`,
        skip: force || !node?.running || !object,
        run: (context) => {
          const body = { spec: { unschedulable: object?.spec?.unschedulable ?? null } };
          const uncordon = { method: "PATCH", path: nodePath(nodeName), body } as const;
          context.onRollback(
            async () => canServeApi(await cluster.nodes()) && requestWithRetry(api, uncordon, {}),
          );
          return drain(members.controlPlane, nodeName, { ...context, timeoutMs: drainTimeoutMs });
        },
      },
      // A claim may have been bound before the node was cordoned.
      { id: "check-claims", run: refuseToLoseClaims },
      {
        id: "leave-etcd",
        title: "Removing its etcd member",
        skip: role !== "control-plane",
        run: (context) => leaveEtcd({ members, record }, { ...node, name: nodeName }, context),
      },
      {
        id: "delete-node",
        title: `Deleting node ${name}`,
        run: async (context) => {
          const publishers = (await listPublishers(call)).filter(({ port }) => port.node === name);
          await removeContainers(
            provider,
            publishers.map(({ container }) => container),
            context,
          );
          for (const { port, note } of await listPrunedPorts(call))
            if (port.node === name) await discardNote(provider, note, context);
          // The container goes first, or its kubelet could register the Node again.
          await (node
            ? removeContainers(provider, [node.container], context)
            : removeKindVolumes(provider, [{ name }], context));
          // The claims go before their pods, so that a StatefulSet makes new ones.
          for (const claim of claims) if (!claim.isAlsoElsewhere) await deleteClaim(api, claim, context);
          await deleteNodeObject(api, nodeName, context);
          await warnIfNothingSchedules(api, members, context);
        },
      },
    ];
    return {
      steps,
      oneAtATime: true,
      mustKeepRunning: () => [members.controlPlane],
    };
  });
}

/** Refuses a removal that the cluster would not survive. */
export function membersWithout(cluster: string, members: Members, name: string): Members {
  const { balancer, controlPlanes, containers } = members;
  const others = controlPlanes.filter((node) => node.name !== name);
  if (name === balancer?.name || others.length === 0) {
    const [code, what] =
      others.length === 0 ? ["LAST_CONTROL_PLANE", "last control plane"] : ["NOT_A_NODE", "API balancer"];
    throw new KindredError(
      code,
      `"${name}" is the ${what} of cluster "${cluster}", which cannot run without it`,
      {
        remedy: `To delete the whole cluster, run \`kindred delete cluster --name ${cluster}\`.`,
      },
    );
  }
  const keepsQuorum = others.filter(({ running }) => running).length * 2 > others.length;
  requireRunning(cluster, keepsQuorum ? [balancer] : others);
  return membersOf(
    cluster,
    containers.filter((node) => node.name !== name),
  );
}

function roleInName(cluster: string, name: string): string | undefined {
  if (!name.startsWith(`${cluster}-`)) return undefined;
  return /^(control-plane|worker)\d*$/.exec(name.slice(cluster.length + 1))?.[1];
}

function holdsVolumes(node: string, claims: readonly ClaimOnNode[]): KindredError {
  const lines = claims.map(({ namespace, name }) => `\n  ${namespace}/${name}`);
  return new KindredError(
    "NODE_HOLDS_VOLUMES",
    `node "${node}" holds the data of these claims, so it was kept:${lines.join("")}`,
    {
      remedy: "Copy what you need and delete the claims, or pass --force to delete them with the node.",
    },
  );
}

/** Their finalizers wait for a kubelet and a provisioner that can no longer reach the data. */
async function deleteClaim(
  api: KubernetesApi,
  { namespace, name, volume }: ClaimOnNode,
  context: StepContext,
): Promise<void> {
  for (const path of [
    `/api/v1/namespaces/${namespace}/persistentvolumeclaims/${name}`,
    `/api/v1/persistentvolumes/${volume}`,
  ]) {
    await requestWithRetry(api, { method: "DELETE", path }, context);
    await requestWithRetry(api, { method: "PATCH", path, body: { metadata: { finalizers: null } } }, context);
  }
  context.emit({ type: "info", message: `Deleted claim ${namespace}/${name}, whose data was on the node` });
}

async function drain(
  through: Node,
  name: string,
  context: StepContext & { timeoutMs: number },
): Promise<void> {
  const argv = [
    ...["kubectl", `--kubeconfig=${ADMIN_KUBECONFIG}`, "drain", name, "--force", "--ignore-daemonsets"],
    ...["--delete-emptydir-data", `--timeout=${Math.max(Math.ceil(context.timeoutMs), 1)}ms`],
  ];
  await through.run({ argv }, context).catch((cause: unknown) => {
    if (!hasCode(cause, "COMMAND_FAILED")) throw cause;
    const lines = new Set(
      messageOf(cause)
        .split("\n")
        .filter((line) => /^error/i.test(line)),
    );
    const reasons = lines.size > 0 ? [...lines].slice(0, 3).join("\n") : messageOf(cause);
    throw new KindredError(
      "DRAIN_FAILED",
      `node "${name}" could not be drained, so it was kept:\n${reasons}`,
      {
        remedy: "Allow longer with --drain-timeout, or skip the drain with --force.",
        cause,
      },
    );
  });
}

async function warnIfNothingSchedules(
  api: KubernetesApi,
  rest: Members,
  { signal, emit }: StepContext,
): Promise<void> {
  if (rest.nodes.length > rest.controlPlanes.length || rest.balancer) return;
  const object = await findNode(api, rest.controlPlane, { signal });
  if (!object || !hasTaint(object, CONTROL_PLANE_TAINT)) return;
  emit({
    type: "warning",
    message: "No worker is left, and the control plane does not take ordinary pods.",
    remedy: `Add one with \`kindred create node\`, or run \`kubectl taint node ${object.metadata.name} ${CONTROL_PLANE_TAINT}-\`.`,
  });
}
