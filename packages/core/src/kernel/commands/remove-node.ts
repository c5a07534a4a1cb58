import { hasCode, KindredError, messageOf } from "../../base/errors.ts";
import type { Work } from "../../base/work.ts";
import type { ClusterAccess, KubernetesApi } from "../../contract/cluster.ts";
import type { NodeRole } from "../../contract/config.ts";
import type { RemoveNodeOptions } from "../../contract/operations.ts";
import { configOfNode } from "../../plan/nodes.ts";
import { ADMIN_KUBECONFIG } from "../cluster/credentials.ts";
import {
  canServeApi,
  findMembers,
  memberCalled,
  type Members,
  membersOf,
  nodeNotFound,
  requireRunning,
} from "../cluster/members.ts";
import { readRecord } from "../cluster/record.ts";
import type { LiveCluster, Run, Scope } from "../context/context.ts";
import { connectApi } from "../kubernetes/api.ts";
import { type ClaimOnNode, claimsOnNode } from "../kubernetes/node-volumes.ts";
import { CONTROL_PLANE_TAINT, findNode, hasTaint } from "../kubernetes/nodes.ts";
import type { NodeObject } from "../kubernetes/types.ts";
import { getObject, pathOf } from "../kubernetes/objects.ts";
import { deleteNodeObject, leaveEtcd, requestWithRetry } from "../membership/membership.ts";
import { removeContainers, removeNodeData } from "../provision/teardown.ts";
import { runOperation } from "../run/operation.ts";

const DEFAULT_DRAIN_TIMEOUT_MS = 120_000;

export function removeNode(
  cluster: ClusterAccess,
  scope: Scope,
  options: RemoveNodeOptions & { readonly name: string },
): Promise<void> {
  return runOperation({ command: "delete node", scope, cluster, options }, (run) =>
    removeNamedNode(run, options),
  );
}

interface Removal extends Pick<RemoveNodeOptions, "force" | "drainTimeoutMs"> {
  readonly name: string;
  /** Called once the node is drained, before the first step that cannot be undone. */
  readonly commit?: () => Promise<unknown>;
}

/** As `removeNode`, but as a part of another operation. */
export async function removeNamedNode(run: Run, options: Removal): Promise<void> {
  const { force = false, drainTimeoutMs = DEFAULT_DRAIN_TIMEOUT_MS } = options;
  const { provider, cluster } = run;
  const all = await findMembers(provider, cluster.name, run);
  const node = await memberCalled(cluster.name, all, { signal: run.signal, name: options.name });
  const { name } = node ?? options;
  const members = membersWithout(cluster.name, all, name);
  const [api, record] = await Promise.all([connectApi(members, run), readRecord(members.controlPlane, run)]);

  // A node whose container is already gone may still have its Node and its etcd member.
  const role = node?.role ?? roleInName(cluster.name, name);
  const object = node
    ? await findNode(api, node, run)
    : role && (await getObject(api, { resource: "nodes", name }, run));
  if (!node && !object) throw nodeNotFound(cluster.name, all, name);
  const nodeName = object?.metadata.name ?? name;
  const config =
    record && configOfNode(record.config.cluster, { name, role: role === "worker" ? role : "control-plane" });
  const leaving = {
    name: nodeName,
    handle: node,
    mounts: config?.extraMounts ?? [],
    others: members.nodes,
  };
  const claims = await claimsOnNode(api, leaving, run);
  if (!force) refuseToLose(claims, name);

  run.watch([members.controlPlane]);
  const event = { name, through: members.controlPlane, willDrain: !force };
  await run.hooks((hooks) => hooks.nodeRemoving?.(run, event));
  if (!force) {
    if (node?.running && object)
      await run.step(`Draining node ${name}`, (run) =>
        drain(run, object, { members, api, timeoutMs: drainTimeoutMs }),
      );
    // A claim may have been bound before the node was cordoned.
    refuseToLose(await claimsOnNode(api, leaving, run), name);
  }
  await options.commit?.();
  if (role === "control-plane")
    await run.step("Removing its etcd member", (run) =>
      leaveEtcd({ members, record }, { ...node, name: nodeName }, run),
    );
  await run.step(`Deleting node ${name}`, async (run) => {
    await run.hooks((hooks) => hooks.nodeRemoved?.(run, name));
    // The container goes first, or its kubelet could register the Node again.
    if (node) await removeContainers(provider, [node.container], run);
    else await removeNodeData(provider, name, run);
    // The claims go before their pods, so that a StatefulSet makes new ones.
    for (const claim of claims) if (!claim.isAlsoElsewhere) await deleteClaim(run, api, claim);
    await deleteNodeObject(api, nodeName, run);
    await warnIfNothingSchedules(run, { members, api });
  });
}

/** Refuses a removal that the cluster would not survive. */
export function membersWithout(cluster: string, members: Members, name: string): Members {
  const { balancer, controlPlanes, containers } = members;
  const others = controlPlanes.filter((node) => node.name !== name);
  if (name === balancer?.name || others.length === 0) {
    const [code, what] =
      others.length === 0
        ? (["LAST_CONTROL_PLANE", "last control plane"] as const)
        : (["NOT_A_NODE", "API balancer"] as const);
    const message = `"${name}" is the ${what} of cluster "${cluster}", which cannot run without it`;
    const remedy = `To delete the whole cluster, run \`kindred delete cluster --name ${cluster}\`.`;
    throw new KindredError(code, message, { remedy });
  }
  const keepsQuorum = others.filter(({ running }) => running).length * 2 > others.length;
  requireRunning(cluster, keepsQuorum ? [balancer] : others);
  return membersOf(
    cluster,
    containers.filter((node) => node.name !== name),
  );
}

function roleInName(cluster: string, name: string): NodeRole | undefined {
  if (!name.startsWith(`${cluster}-`)) return undefined;
  return /^(control-plane|worker)\d*$/.exec(name.slice(cluster.length + 1))?.[1] as NodeRole | undefined;
}

function refuseToLose(claims: readonly ClaimOnNode[], node: string): void {
  if (claims.length === 0) return;
  const lines = claims.map(({ namespace, name }) => `\n  ${namespace}/${name}`).join("");
  const message = `node "${node}" holds the data of these claims, so it was kept:${lines}`;
  const remedy = "Copy what you need and delete the claims, or pass --force to delete them with the node.";
  throw new KindredError("NODE_HOLDS_VOLUMES", message, { remedy });
}

/** The finalizers of a claim and its volume wait for a kubelet and a provisioner that can no longer reach the data. */
async function deleteClaim(
  work: Work,
  api: KubernetesApi,
  { namespace, name, volume }: ClaimOnNode,
): Promise<void> {
  for (const path of [
    pathOf({ resource: "persistentvolumeclaims", namespace, name }),
    pathOf({ resource: "persistentvolumes", name: volume }),
  ]) {
    await requestWithRetry(api, { method: "DELETE", path }, work);
    await requestWithRetry(api, { method: "PATCH", path, body: { metadata: { finalizers: null } } }, work);
  }
  work.emit({ type: "info", message: `Deleted claim ${namespace}/${name}, whose data was on the node` });
}

/** If the removal fails later, the Node is made as schedulable as it was. */
async function drain(
  run: Run,
  { metadata: { name }, spec }: NodeObject,
  { members, api, timeoutMs }: LiveCluster & { readonly timeoutMs: number },
): Promise<void> {
  const body = { spec: { unschedulable: spec?.unschedulable ?? null } };
  const uncordon = { method: "PATCH", path: pathOf({ resource: "nodes", name }), body } as const;
  run.onUndo(async (run) => canServeApi(await run.cluster.nodes()) && requestWithRetry(api, uncordon, run));
  const argv = [
    ...["kubectl", `--kubeconfig=${ADMIN_KUBECONFIG}`, "drain", name, "--force", "--ignore-daemonsets"],
    ...["--delete-emptydir-data", `--timeout=${Math.max(Math.ceil(timeoutMs), 1)}ms`],
  ];
  await members.controlPlane.run({ argv }, run).catch((cause: unknown) => {
    if (!hasCode(cause, "COMMAND_FAILED")) throw cause;
    const errors = [...new Set(messageOf(cause).match(/^error.*/gim))];
    const reasons = errors.slice(0, 3).join("\n") || messageOf(cause);
    const remedy = "Allow longer with --drain-timeout, or skip the drain with --force.";
    const message = `node "${name}" could not be drained, so it was kept:\n${reasons}`;
    throw new KindredError("DRAIN_FAILED", message, { remedy, cause });
  });
}

async function warnIfNothingSchedules(
  { signal, emit }: Work,
  { members: rest, api }: LiveCluster,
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
