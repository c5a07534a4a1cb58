import { ADMIN_KUBECONFIG } from "../parts/cluster/credentials.ts";
import { removeKindVolumes } from "../lifecycle/teardown.ts";
import { findMembers, type Members, membersOf } from "../parts/cluster/members.ts";
import { readRecord } from "../parts/cluster/record.ts";
import type { ClusterAccess, KubernetesApi, Node } from "../contract/cluster.ts";
import { hasCode, ignoring, KindredError, messageOf } from "../base/errors.ts";
import { connectApi } from "../parts/kubernetes/api.ts";
import { emitterOf } from "../base/events.ts";
import type { Scope } from "../contract/scope.ts";
import { runSteps, type StepContext } from "../base/steps/runner.ts";
import { removeEtcdMember } from "../parts/node/etcd.ts";
import { balanceOver, deleteNodeObject, insist } from "../lifecycle/membership/membership.ts";
import type { RemoveNodeOptions } from "../library/nodes.ts";
import { requireRunning } from "../parts/cluster/requirements.ts";

const DEFAULT_DRAIN_TIMEOUT_MS = 120_000;

export async function removeNode(
  cluster: ClusterAccess,
  scope: Scope,
  options: RemoveNodeOptions & { readonly name: string },
): Promise<void> {
  const { name, signal, force = false, drainTimeoutMs = DEFAULT_DRAIN_TIMEOUT_MS } = options;
  const provider = await scope.provider(options);
  const members = await findMembers(provider, cluster.name, { signal });
  const node = members.nodes.find((candidate) => candidate.name === name);
  const rest = membersWithout(cluster.name, members, name);
  const [api, record] = await Promise.all([
    connectApi(rest, { signal }),
    readRecord(rest.controlPlane, { signal }),
  ]);

  // A node whose container is already gone may still have its Node and its etcd member.
  const role = node?.role ?? roleInName(cluster.name, name);
  const path = `/api/v1/nodes/${name}`;
  const reply = role ? api.request({ path }, { signal }).catch(ignoring("NOT_FOUND")) : undefined;
  const object = (await reply) as NodeObject | undefined;
  if (!node && !object) {
    throw new KindredError("NODE_NOT_FOUND", `cluster "${cluster.name}" has no node "${name}"`, {
      remedy: `Its nodes are: ${members.nodes.map((member) => member.name).join(", ")}.`,
    });
  }

  await runSteps(
    [
      {
        id: "drain",
        title: `Draining node ${name}`,
        skip: force || !node?.running || !object,
        run: (context) => {
          const body = { spec: { unschedulable: object?.spec.unschedulable ?? null } };
          context.onRollback(() => insist(api, { method: "PATCH", path, body }, {}));
          return drain(rest.controlPlane, name, { ...context, timeoutMs: drainTimeoutMs });
        },
      },
      {
        id: "leave-etcd",
        title: "Removing its etcd member",
        needs: ["drain"],
        skip: role !== "control-plane",
        run: async (context) => {
          await removeEtcdMember(rest.controlPlane, node ?? { name }, context);
          await balanceOver(rest.controlPlanes, { ...rest, record }, context);
        },
      },
      {
        id: "delete-node",
        title: `Deleting node ${name}`,
        needs: ["leave-etcd"],
        run: async (context) => {
          // The container goes first, or its kubelet could register the Node again.
          if (node) await provider.containers.remove(node.container.id, context);
          await removeKindVolumes(provider, [{ name }], context);
          await deleteNodeObject(api, name, context);
          await warnIfNothingSchedules(api, rest, context);
        },
      },
    ],
    { signal, emit: emitterOf(options) },
  );
}

interface NodeObject {
  readonly spec: { readonly unschedulable?: boolean; readonly taints?: readonly { readonly key: string }[] };
}

/** Refuses a removal that the cluster would not survive. */
export function membersWithout(cluster: string, members: Members, name: string): Members {
  const { balancer, controlPlanes, nodes } = members;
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
  return membersOf(cluster, [...nodes.filter((node) => node.name !== name), ...(balancer ? [balancer] : [])]);
}

function roleInName(cluster: string, name: string): string | undefined {
  if (!name.startsWith(`${cluster}-`)) return undefined;
  return /^(control-plane|worker)\d*$/.exec(name.slice(cluster.length + 1))?.[1];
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
  const { name } = rest.controlPlane;
  const taint = "node-role.kubernetes.io/control-plane";
  const { spec } = (await api.request({ path: `/api/v1/nodes/${name}` }, { signal })) as NodeObject;
  if (!spec.taints?.some(({ key }) => key === taint)) return;
  emit({
    type: "warning",
    message: "No worker is left, and the control plane does not take ordinary pods.",
    remedy: `Add one with \`kindred create node\`, or run \`kubectl taint node ${name} ${taint}-\`.`,
  });
}
