import { ignoring, KindredError } from "../../base/errors.ts";
import type { ClusterAccess, ClusterRecord, Node } from "../../contract/cluster.ts";
import type { NodeRole } from "../../contract/config.ts";
import { type NamedNode, networkName } from "../../contract/names.ts";
import type { AddNodeOptions } from "../../contract/operations.ts";
import {
  checkLimitsFit,
  configOfNode,
  nextFreeName,
  type OwnSettings,
  readOwnSettings,
} from "../../plan/nodes.ts";
import { checkPodRanges } from "../../plan/pod-ranges.ts";
import { requireNodes } from "../cluster/api-only.ts";
import { canServeApi, findMembers, requireRecord, requireRunning } from "../cluster/members.ts";
import { prunedContainers } from "../cluster/notes.ts";
import { addonsReady, requireAddons } from "../context/addons.ts";
import type { LiveCluster, Run, Scope } from "../context/context.ts";
import { checkNodeLimits } from "../host/preflight.ts";
import { copySharedImages } from "../images/copy-images.ts";
import { ensureImage } from "../images/pull.ts";
import { connectApi } from "../kubernetes/api.ts";
import { readyTimeout, runsKindnet, usable, waitFor } from "../kubernetes/readiness.ts";
import { issueToken, joinRunningCluster, revokeToken } from "../membership/join.ts";
import { discardNodes } from "../membership/membership.ts";
import type { NodeHandle } from "../node/handle.ts";
import {
  announceNodes,
  loadAddonImages,
  newNodeSetup,
  type NodeSetup,
  prepareNode,
  startNode,
} from "../provision/node.ts";
import { saveNodeFiles } from "../remake/protect.ts";
import { runOperation } from "../run/operation.ts";
import { connectPods } from "../speedups/pod-network.ts";

const LONGEST_HOST_NAME = 63;

interface NodePlan extends LiveCluster {
  readonly setup: NodeSetup;
  readonly role: NodeRole;
  /** Defaults to the next free one. */
  readonly name?: string | undefined;
  readonly own: OwnSettings;
  /** Those of pruned nodes are among them, since a start brings those back. */
  readonly takenNames: readonly string[];
}

interface Joined extends Pick<LiveCluster, "api"> {
  readonly node: NodeHandle;
  readonly others: readonly NodeHandle[];
  readonly record: ClusterRecord;
}

export async function addNode(cluster: ClusterAccess, scope: Scope, options: AddNodeOptions): Promise<Node> {
  const { role = "worker", bootTimeoutMs } = options;
  if (!["worker", "control-plane"].includes(role)) {
    throw new KindredError("INVALID_ARGUMENT", `a node's role is worker or control-plane, not "${role}"`);
  }
  const own = readOwnSettings(options, role);
  return runOperation({ command: "create node", scope, cluster, options }, async (run) => {
    const plan = await planNode(run, { role, own, bootTimeoutMs });
    const joined = await join(run, plan);
    await run.markComplete();
    await settle(run, joined);
    const { node, others, api, record } = joined;
    if ((options.ready ?? false) !== false) {
      // An addon may need a node that is stopped.
      const addons = others.length === plan.members.nodes.length ? addonsReady(run, record) : [];
      await run.step("Waiting for the node and its DNS", ({ signal, progress }) =>
        waitFor([...usable(api, [node, ...others]), ...addons], {
          signal,
          progress,
          timeoutMs: readyTimeout(options),
        }),
      );
    }
    return node;
  });
}

/** Adds nodes that the cluster's record names, in turn, as a part of another operation. */
export async function addNamedNodes(
  run: Run,
  nodes: readonly Pick<NamedNode, "name" | "role">[],
  { bootTimeoutMs }: Pick<NodeSetup, "bootTimeoutMs">,
): Promise<void> {
  if (nodes.length === 0) return;
  const joined: Joined[] = [];
  for (const { name, role } of nodes) {
    run.emit({ type: "info", message: `Adding node "${name}" ...` });
    joined.push(await join(run, await planNode(run, { name, role, own: {}, bootTimeoutMs })));
  }
  await run.markComplete();
  for (const each of joined) await settle(run, each);
}

async function join(run: Run, plan: NodePlan): Promise<Joined> {
  const { members, api, setup } = plan;
  const { record, token } = setup;
  const others = members.nodes.filter(({ running }) => running);
  const next = nextNode(plan, []);
  checkLimitsFit(record.config, [next], setup.engine);

  run.watch([members.controlPlane]);
  await ensureImage(run, next.image);
  run.onUndo(async (run) => canServeApi(await run.cluster.nodes()) && revokeToken(api, token, run));
  await issueToken(api, token, run);
  const node = await run.step("Preparing the node", (run) => provision(run, plan));
  run.watch([node]);
  await checkNodeLimits(run, node, members.nodes.length + 1);
  await announceNodes(run, [node], record);
  await run.step("Copying the loaded images", (run) => copySharedImages(run, others, node));
  await loadAddonImages(run, [node], setup);
  await run.step("Joining it to the cluster", async (run) => {
    await joinRunningCluster(run, node, { members, api, record });
    await revokeToken(api, token, run);
  });
  return { node, others, api, record };
}

/** What a node that has joined can do without, if the call is killed first. */
async function settle(run: Run, { node, others, api, record }: Joined): Promise<void> {
  const { config } = record;
  if (!config.cluster.networking.disableDefaultCNI && !config.extensions.plain) {
    await run.optional("pod-network", async (run) => {
      if (await runsKindnet(api, run))
        await connectPods(run, api, { added: [node], others, haveJoined: () => true });
    });
  }
  await saveNodeFiles(run, node, record);
}

/** Refuses what it can, and reads from the cluster what a node like its own needs. */
async function planNode(
  { scope, provider, cluster, signal, emit }: Run,
  {
    name,
    role,
    own,
    bootTimeoutMs,
  }: Pick<NodePlan, "name" | "role" | "own"> & Pick<NodeSetup, "bootTimeoutMs">,
): Promise<NodePlan> {
  const members = await findMembers(provider, cluster.name, { signal });
  const record = await requireRecord(cluster.name, members, { signal, purpose: "make a node to match" });
  requireNodes(record, "create node", "For Nodes that run nothing, use `kindred scale simulated-nodes`.");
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
  checkPodRanges(record.config, members.nodes.length + 1, emit);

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
  const setup = newNodeSetup({ engine, network, record, addonFiles, bootTimeoutMs });
  const takenNames = [...members.nodes, ...pruned].map(({ name }) => name);
  return { members, api, setup, name, role, own, takenNames };
}

function nextNode(plan: NodePlan, refused: readonly string[]): NamedNode {
  const { setup, role, own, takenNames } = plan;
  const { cluster } = setup.record.config;
  const name = plan.name ?? nextFreeName(cluster.name, role, new Set([...takenNames, ...refused]));
  if (name.length > LONGEST_HOST_NAME) {
    throw new KindredError("NAME_TOO_LONG", `the next node's name, "${name}", is too long for a host name`, {
      remedy: "Create the cluster under a shorter name.",
    });
  }
  return configOfNode(cluster, { name, role, ...own });
}

async function provision(run: Run, plan: NodePlan): Promise<NodeHandle> {
  run.onUndo((run) => discardNodes(run, run.callId));
  // A container that is not of the cluster may have the name.
  const refused: string[] = [];
  for (;;) {
    const config = nextNode(plan, refused);
    const starting = startNode(run, { config }, plan.setup);
    const started = await (plan.name === undefined ? starting.catch(ignoring("NAME_IN_USE")) : starting);
    if (started) return (await prepareNode(run, started, plan.setup)).handle;
    refused.push(config.name);
  }
}
