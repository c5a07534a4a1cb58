// The parts of a create that come before Kubernetes: the network, the nodes and the balancer.
import { hasCode } from "../../../base/errors.ts";
import { NODES_AT_ONCE } from "../../../base/work.ts";
import type { Config } from "../../../contract/config.ts";
import { HOST_NAME, type NamedNode, needsBalancer, networkName } from "../../../contract/names.ts";
import type { Network } from "../../../contract/provider/index.ts";
import { nodeSettings } from "../../../plan/addons.ts";
import { loopbackProxies, planEnvironment } from "../../../plan/environment.ts";
import { subnetOfFamily } from "../../../plan/subnets.ts";
import { membersOf } from "../../cluster/members.ts";
import type { Run } from "../../context/context.ts";
import { ensureNetwork, removeIfUnused } from "../../network/ensure.ts";
import type { HandleOptions, NodeHandle } from "../../node/handle.ts";
import type { PreparedNode } from "../../node/prepared.ts";
import { provisionBalancer } from "../../provision/api-balancer.ts";
import { removeCreated, undoNewCluster } from "../../provision/containers.ts";
import {
  type BootingNode,
  loadImages,
  type NewNode,
  newNodeSetup,
  type NodeSetup,
  prepareNode,
  startNode,
} from "../../provision/node.ts";
import { asNameClash } from "../new-cluster.ts";
import type { CreatePlan } from "./plan.ts";

interface OnNetwork {
  readonly setup: NodeSetup;
  readonly isNewNetwork: boolean;
}

/** This is a create's first change, so it also registers the undo of them all. */
export function ensureClusterNetwork(run: Run, plan: CreatePlan): Promise<OnNetwork> {
  return run.step(`Ensuring network (${networkName(plan.config)})`, async (run) => {
    let { record } = plan;
    run.onUndo((run) => undoNewCluster(run, { callId: run.callId, record }));
    const onNetwork = await setUpNetwork(run, plan, { ipv4Only: false });
    record = onNetwork.setup.record;
    return onNetwork;
  });
}

/** It is made by itself, since its name decides which of two creates wins. The network may be made again for it. */
export function startFirst(
  run: Run,
  plan: CreatePlan,
  {
    setup,
    isNewNetwork,
    ...options
  }: OnNetwork & Pick<HandleOptions, "multiplexer"> & Pick<NewNode, "firstBootFiles">,
): Promise<{ setup: NodeSetup; started: BootingNode }> {
  const config = plan.firstNode;
  return run.step(`Starting node ${config.name}`, async (run) => {
    const start = async (setup: NodeSetup): Promise<{ setup: NodeSetup; started: BootingNode }> => ({
      setup,
      started: await startNode(run, { ...options, config, isFirst: true }, setup).catch(asNameClash(run)),
    });
    try {
      return await start(setup);
    } catch (error) {
      // Some engines discover that the host lacks IPv6 only when the first container joins the network.
      const hasSpareIpv6 =
        plan.config.cluster.networking.ipFamily === "ipv4" && subnetOfFamily(setup.network.subnets, 6);
      if (!hasCode(error, "ENGINE_ERROR") || !isNewNetwork || !hasSpareIpv6) throw error;
      await removeCreated(run);
      if (!(await removeIfUnused(run.provider, setup.network, run))) throw error;
    }
    const withoutIpv6 = (await setUpNetwork(run, plan, { ipv4Only: true })).setup;
    return start(withoutIpv6).catch(async (error: unknown) => {
      // IPv6 was not the cause, so later clusters must not inherit a network without it.
      await removeCreated(run);
      await removeIfUnused(run.provider, withoutIpv6.network, {});
      throw error;
    });
  });
}

export async function prepareFirst(run: Run, started: BootingNode, setup: NodeSetup): Promise<PreparedNode> {
  const node = await run.step(`Preparing node ${started.config.name}`, (run) =>
    prepareNode(run, started, setup),
  );
  run.watch([node.handle]);
  return node;
}

export async function prepareOthers(
  run: Run,
  { otherNodes }: CreatePlan,
  setup: NodeSetup,
): Promise<NodeHandle[]> {
  if (otherNodes.length === 0) return [];
  const provision = async (config: NamedNode, run: Run): Promise<NodeHandle> =>
    (await prepareNode(run, await startNode(run, { config }, setup), setup)).handle;
  const title = `Preparing ${otherNodes.length} more node${otherNodes.length === 1 ? "" : "s"}`;
  const nodes = await run.step(title, (run) => run.map(otherNodes, provision, { limit: NODES_AT_ONCE }));
  run.watch(nodes);
  return nodes;
}

/** Resolves with the balancer or, for one control plane, with none. Only a balancer waits for `nodes`. */
export async function startBalancerIfNeeded(
  run: Run,
  nodes: readonly NodeHandle[] | Promise<readonly NodeHandle[]>,
  setup: NodeSetup,
): Promise<NodeHandle[]> {
  const { config } = setup.record;
  if (!needsBalancer(config.cluster.nodes)) return [];
  const { controlPlanes } = membersOf(run.cluster.name, await nodes);
  const title = "Configuring the external load balancer";
  return [await run.step(title, (run) => provisionBalancer(run, { config, controlPlanes }, setup))];
}

export function loadConfigImages(run: Run, nodes: readonly NodeHandle[], config: Config): Promise<void> {
  return loadImages(run, nodes, { title: "Loading images", sources: config.extensions.images ?? [] });
}

async function setUpNetwork(
  run: Run,
  plan: CreatePlan,
  { ipv4Only }: { readonly ipv4Only: boolean },
): Promise<OnNetwork> {
  const { config, engine, options, addonFiles } = plan;
  const { network, isNew } = await ensureNetwork(run, run.provider, config, { ipv4Only });
  const record = { ...plan.record, env: nodeEnvironment(run, plan, network) };
  const setup = newNodeSetup({ engine, network, record, addonFiles, bootTimeoutMs: options.bootTimeoutMs });
  return { setup, isNewNetwork: isNew };
}

function nodeEnvironment(
  { scope, emit }: Run,
  { config, engine, options }: CreatePlan,
  network: Network,
): Record<string, string> {
  const env = planEnvironment({
    cluster: config.cluster,
    hostEnv: scope.env,
    engineProxy: engine.proxy,
    subnets: network.subnets.map(({ cidr }) => cidr),
    // An API-only cluster's webhooks are on the host.
    directHosts: [
      ...nodeSettings(scope.addons, config).noProxy,
      ...(config.extensions.apiOnly ? [HOST_NAME] : []),
    ],
  });
  for (const name of loopbackProxies(env)) {
    const gateway = subnetOfFamily(network.subnets, 4)?.gateway ?? "the network's gateway";
    emit({
      type: "warning",
      message: `${name} points at loopback, which inside a node is the node itself, so pulls will fail there.`,
      remedy: `Have the proxy listen on an address that containers reach, such as ${gateway}, and name that.`,
    });
  }
  return { ...env, ...options.nodeEnv };
}
