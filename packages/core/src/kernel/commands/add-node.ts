import { ignoring, KindredError } from "../../base/errors.ts";
import { StepResult } from "../../base/steps/result.ts";
import type { Step, StepContext } from "../../base/steps/runner.ts";
import type { ClusterAccess, Node } from "../../contract/cluster.ts";
import type { NodeRole } from "../../contract/config.ts";
import { type NamedNode, networkName } from "../../contract/names.ts";
import type { AddNodeOptions } from "../../contract/operations.ts";
import type { Scope } from "../context/context.ts";
import type { Call } from "../run/call.ts";
import { runPlan } from "../run/plan.ts";
import { copySharedImages } from "../images/copy-images.ts";
import { discardNodes } from "../membership/discard.ts";
import { issueToken, revokeToken } from "../membership/join-token.ts";
import { balanceOver, deleteNodeObject } from "../membership/membership.ts";
import { addonImagesStep } from "../provision/images.ts";
import { createNode, prepareNode, type Provisioning, startNode } from "../provision/node.ts";
import { ensureImageStep } from "../images/pull.ts";
import { saveNodeFiles } from "../remake/protect.ts";
import { connectPods } from "../speedups/pod-network.ts";
import { requireAddons } from "../context/addons.ts";
import { canServeApi, findMembers, type Members } from "../cluster/members.ts";
import { type Note, prunedContainers } from "../cluster/notes.ts";
import { requireRecord, requireRunning } from "../cluster/requirements.ts";
import { checkNodeLimits } from "../host/preflight.ts";
import { type ClusterApi, connectApi } from "../kubernetes/api.ts";
import { runsKindnet } from "../kubernetes/pod-network.ts";
import { readyStep, usable } from "../kubernetes/readiness.ts";
import { removeEtcdMember } from "../node/etcd.ts";
import type { NodeHandle } from "../node/handle.ts";
import { nameHost } from "../../features/host-name/nodes.ts";
import { joinControlPlane, joinWorker, newBootstrapToken } from "../node/kubeadm.ts";
import { namedHostPorts } from "../../plan/containers.ts";
import { type OwnSettings, readOwnSettings } from "../../plan/own-settings.ts";
import { checkLimitsFit } from "../../plan/node-limits.ts";
import { configOfNode, nextFreeName } from "../../plan/node-template.ts";
import { checkPodRanges } from "../../plan/pod-ranges.ts";

const LONGEST_HOST_NAME = 63;

interface Addition extends Call, Provisioning {
  readonly role: NodeRole;
  readonly own: OwnSettings;
  readonly members: Members;
  /** Their names are taken, since a start brings them back. */
  readonly pruned: readonly Note[];
  readonly api: ClusterApi;
}

export async function addNode(cluster: ClusterAccess, scope: Scope, options: AddNodeOptions): Promise<Node> {
  const { role = "worker" } = options;
  if (!["worker", "control-plane"].includes(role)) {
    throw new KindredError("INVALID_ARGUMENT", `a node's role is worker or control-plane, not "${role}"`);
  }
  const own = readOwnSettings(options, role);
  const node = new StepResult<NodeHandle>();
  await runPlan({ command: "create node", scope, cluster, options }, async (call) => {
    const addition = await checkBeforehand(call, { ...options, role, own });
    checkLimitsFit(addition.record.config, [nextNode(addition, new Set())], addition.engine);
    const { api, token, members } = addition;
    const { cluster, extensions } = addition.record.config;
    const others = members.nodes.filter(({ running }) => running);
    const steps: Step[] = [
      ensureImageStep(call.provider, nextNode(addition, new Set()).image),
      {
        id: "token",
        run: (context) => {
          context.onRollback(
            async () => canServeApi(await call.cluster.nodes()) && revokeToken(api, token, {}),
          );
          return issueToken(api, token, context);
        },
      },
      {
        id: "prepare-node",
        title: "Preparing the node",
        run: async (context) => (node.value = await provision(addition, context)),
      },
      {
        id: "check-limits",
        run: ({ signal }) => checkNodeLimits(call.run.until(signal), node.value, members.nodes.length + 1),
      },
      {
        id: "name-host",
        run: (context) => nameHost(node.value, { ...addition, networking: cluster.networking }, context),
      },
      {
        id: "copy-images",
        title: "Copying the loaded images",
        run: ({ signal }) => copySharedImages(call.run.until(signal), others, node.value),
      },
      addonImagesStep(addition, addition.record.config, () => [node.value]),
      {
        id: "join",
        title: "Joining it to the cluster",
        run: (context) => join(addition, node.value, context),
      },
      { id: "whole", run: call.markWhole },
      {
        id: "pod-network",
        skip: cluster.networking.disableDefaultCNI || extensions.plain,
        optional: true,
        run: async (context) =>
          (await runsKindnet(api, context)) &&
          connectPods(api, { added: [node.value], others, haveJoined: () => true }, context),
      },
      {
        id: "protect",
        run: ({ signal }) => saveNodeFiles(call.run.until(signal), node.value, addition.record),
      },
      {
        ...readyStep(options, () => usable(api, [node.value, ...others])),
        title: "Waiting for the node and its DNS",
      },
    ];
    return {
      steps,
      oneAtATime: true,
      mustKeepRunning: () => [members.controlPlane, ...(node.isSet ? [node.value] : [])],
    };
  });
  return node.value;
}

async function checkBeforehand(
  call: Call,
  { role, own, bootTimeoutMs }: AddNodeOptions & Pick<Addition, "role" | "own">,
): Promise<Addition> {
  const { scope, provider, cluster, signal } = call;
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
  checkPodRanges(record.config, members.nodes.length + 1, call.emit);

  const [pruned, engine, network, api, addonFiles] = await Promise.all([
    prunedContainers(provider, cluster.name, { signal }),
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
  return {
    ...call,
    token: newBootstrapToken(),
    bootTimeoutMs,
    engine,
    network,
    namedPorts: namedHostPorts(record.config),
    record,
    addonFiles,
    role,
    own,
    members,
    pruned,
    api,
  };
}

function nextNode(
  { cluster, record, role, own, members, pruned }: Addition,
  refused: ReadonlySet<string>,
): NamedNode {
  const name = nextFreeName(
    cluster.name,
    role,
    new Set([...[...members.nodes, ...pruned].map((node) => node.name), ...refused]),
  );
  if (name.length > LONGEST_HOST_NAME) {
    throw new KindredError("NAME_TOO_LONG", `the next node's name, "${name}", is too long for a host name`, {
      remedy: "Create the cluster under a shorter name.",
    });
  }
  return configOfNode(record.config.cluster, { name, role, ...own });
}

async function provision(addition: Addition, context: StepContext): Promise<NodeHandle> {
  context.onRollback(() => discardNodes(addition));
  // A container that is not of the cluster may have the name.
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
  // A former node of this name may have lost its container without leaving the cluster.
  if (isControlPlane) await removeEtcdMember(members.controlPlane, node, context);
  await deleteNodeObject(api, node.name, context);

  await (isControlPlane ? joinControlPlane(node, members.controlPlane, context) : joinWorker(node, context));
  if (isControlPlane) await balanceOver([...members.controlPlanes, node], { ...members, record }, context);
  await revokeToken(api, addition.token, context);
}
