import { findMembers, type Members } from "../parts/cluster/members.ts";
import { type NamedNode, networkName } from "../contract/names.ts";
import type { ClusterAccess, Node } from "../contract/cluster.ts";
import type { NodeRole } from "../contract/config.ts";
import { Slot } from "./create/creation.ts";
import { ensureImageStep } from "../lifecycle/pull-image.ts";
import { checkNodeLimits } from "../parts/host/limits.ts";
import { ignoring, KindredError } from "../base/errors.ts";
import { type ClusterApi, connectApi } from "../parts/kubernetes/api.ts";
import { DEFAULT_READY_TIMEOUT_MS, usable, waitFor } from "../parts/kubernetes/readiness.ts";
import { emitterOf, withoutRepeatedWarnings } from "../base/events.ts";
import type { Scope } from "../contract/scope.ts";
import type { NodeHandle } from "../parts/node/handle.ts";
import { joinControlPlane, joinWorker, newBootstrapToken } from "../parts/node/kubeadm.ts";
import { newCallId, removeCreated } from "../lifecycle/provision/placement.ts";
import { createNode, prepareNode, type Provisioning, startNode } from "../lifecycle/provision/node.ts";
import { requireAddons } from "../lifecycle/resume/addons.ts";
import { runSteps, type StepContext } from "../base/steps/runner.ts";
import { removeEtcdMember } from "../parts/node/etcd.ts";
import { issueToken, revokeToken } from "../lifecycle/membership/join-token.ts";
import { balanceOver, deleteNodeObject } from "../lifecycle/membership/membership.ts";
import type { AddNodeOptions } from "../library/nodes.ts";
import { connectPods } from "../lifecycle/speedups/pod-network.ts";
import { requireRecord, requireRunning } from "../parts/cluster/requirements.ts";
import { configOfNode, nextFreeName } from "../plan/node-template.ts";

const LONGEST_HOST_NAME = 63;

interface Addition extends Provisioning {
  readonly role: NodeRole;
  readonly members: Members;
  readonly api: ClusterApi;
}

export async function addNode(cluster: ClusterAccess, scope: Scope, options: AddNodeOptions): Promise<Node> {
  const { signal, ready = false } = options;
  const addition = await checkBeforehand(cluster, scope, options);
  const { provider, api, token, members } = addition;
  const { config } = addition.record;
  const image = ensureImageStep(provider, nextNode(addition, new Set()).image);
  const timeoutMs = typeof ready === "number" ? ready : DEFAULT_READY_TIMEOUT_MS;
  const node = new Slot<NodeHandle>();
  await runSteps(
    [
      image,
      {
        id: "token",
        needs: [image.id],
        run: (context) => {
          context.onRollback(() => revokeToken(api, token, {}));
          return issueToken(api, token, context);
        },
      },
      {
        id: "prepare-node",
        title: "Preparing the node",
        needs: ["token"],
        run: async (context) => {
          node.value = await provision(addition, context);
          await checkNodeLimits(node.value, { ...context, nodeCount: members.nodes.length + 1 });
        },
      },
      {
        id: "join",
        title: "Joining it to the cluster",
        needs: ["prepare-node"],
        run: (context) => join(addition, node.value, context),
      },
      {
        id: "pod-network",
        needs: ["join"],
        skip: config.cluster.networking.disableDefaultCNI || config.extensions.plain,
        optional: true,
        run: (context) => connectPods(api, { node: node.value, others: members.nodes }, context),
      },
      {
        id: "ready",
        title: "Waiting for the node and its DNS",
        needs: ["pod-network"],
        skip: ready === false,
        run: (context) =>
          waitFor(usable(api, [node.value, ...members.nodes.filter(({ running }) => running)]), {
            ...context,
            timeoutMs,
          }),
      },
    ],
    { signal, emit: withoutRepeatedWarnings(emitterOf(options)) },
  );
  return node.value;
}

async function checkBeforehand(
  cluster: ClusterAccess,
  scope: Scope,
  options: AddNodeOptions,
): Promise<Addition> {
  const { signal, role = "worker", bootTimeoutMs } = options;
  if (!["worker", "control-plane"].includes(role)) {
    throw new KindredError("INVALID_ARGUMENT", `a node's role is worker or control-plane, not "${role}"`);
  }
  const provider = await scope.provider(options);
  const members = await findMembers(provider, cluster.name, { signal });
  const record = await requireRecord(cluster.name, members, { signal, purpose: "make a node to match" });
  if (role === "control-plane" && !members.balancer) {
    throw new KindredError(
      "NO_BALANCER",
      `cluster "${cluster.name}" has no API balancer: its nodes and certificates name its one control plane`,
      { remedy: "Create the cluster with --control-planes 2 or more. Further ones can then be added." },
    );
  }
  const needed = role === "control-plane" ? members.controlPlanes : [members.controlPlane];
  requireRunning(cluster.name, [...needed, members.balancer]);
  requireAddons(scope.addons, record.config);

  const [engine, network, api, addonFiles] = await Promise.all([
    provider.info({ signal }),
    provider.networks.inspect(networkName(record.config), { signal }),
    connectApi(members, { signal }),
    Promise.all(
      record.addonFiles.map(async (file) => ({
        ...file,
        content: await members.controlPlane.readFile(file.path, { signal }),
      })),
    ),
  ]);
  if (!network)
    throw new KindredError("NOT_FOUND", `network "${networkName(record.config)}" no longer exists`);
  const call = { callId: newCallId(), token: newBootstrapToken(), bootTimeoutMs, addons: scope.addons };
  return { ...call, cluster, provider, engine, network, record, addonFiles, role, members, api };
}

function nextNode({ cluster, record, role, members }: Addition, refused: ReadonlySet<string>): NamedNode {
  const name = nextFreeName(
    cluster.name,
    role,
    new Set([...members.nodes.map((node) => node.name), ...refused]),
  );
  if (name.length > LONGEST_HOST_NAME) {
    throw new KindredError("NAME_TOO_LONG", `the next node's name, "${name}", is too long for a host name`, {
      remedy: "Create the cluster under a shorter name.",
    });
  }
  return configOfNode(record.config.cluster, { name, role });
}

async function provision(addition: Addition, context: StepContext): Promise<NodeHandle> {
  context.onRollback(() => removeCreated(addition));
  // Another call may be adding a node too. Whichever makes the container has the name.
  for (const refused = new Set<string>(); ;) {
    const config = nextNode(addition, refused);
    const id = await createNode(addition, config, context).catch(ignoring("NAME_IN_USE"));
    refused.add(config.name);
    if (id === undefined) continue;
    return (await prepareNode(addition, await startNode(addition, { id, config }, context), context)).handle;
  }
}

async function join(addition: Addition, node: NodeHandle, context: StepContext): Promise<void> {
  const { api, members, record } = addition;
  const isControlPlane = node.role === "control-plane";
  const rebalance = async (signal?: AbortSignal): Promise<void> => {
    const now = await findMembers(addition.provider, addition.cluster.name, { signal });
    await balanceOver(now.controlPlanes, { ...now, record }, { signal });
  };
  context.onRollback(async () => {
    // While the member still runs, since etcd may need its vote to let it go.
    if (isControlPlane) await removeEtcdMember(members.controlPlane, node, {});
    await removeCreated(addition);
    if (isControlPlane) await rebalance();
    await deleteNodeObject(api, node.name, {});
  });

  // A former node of this name may have lost its container without leaving the cluster.
  if (isControlPlane) await removeEtcdMember(members.controlPlane, node, context);
  await deleteNodeObject(api, node.name, context);

  await (isControlPlane ? joinControlPlane(node, members.controlPlane, context) : joinWorker(node, context));
  if (isControlPlane) await rebalance(context.signal);
  await revokeToken(api, addition.token, context);
}
