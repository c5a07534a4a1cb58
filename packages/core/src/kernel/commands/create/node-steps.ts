import { mapConcurrently } from "../../../base/concurrency.ts";
import { hasCode } from "../../../base/errors.ts";
import type { Step, StepContext } from "../../../base/steps/runner.ts";
import { Work } from "../../../base/work.ts";
import { type NamedNode, nameNodes, needsBalancer, networkName } from "../../../contract/names.ts";
import type { Network } from "../../../contract/provider/index.ts";
import { nodeSettings } from "../../../plan/addons.ts";
import { namedHostPorts } from "../../../plan/containers.ts";
import { loopbackProxies, planEnvironment } from "../../../plan/environment.ts";
import { subnetOfFamily } from "../../../plan/subnets.ts";
import { checkNodeLimits } from "../../host/preflight.ts";
import { ensureNetwork, removeIfUnused } from "../../network/ensure.ts";
import { newBootstrapToken } from "../../node/kubeadm.ts";
import type { PreparedNode } from "../../node/prepared.ts";
import { provisionBalancer } from "../../provision/balancer.ts";
import { createNode, prepareNode, startNode } from "../../provision/node.ts";
import { removeCreated } from "../../provision/placement.ts";
import { undoNewCluster } from "../../provision/undo.ts";
import { asNameClash } from "../new-cluster.ts";
import { type Creation, membersSoFar } from "./creation.ts";

const NODES_AT_ONCE = 8;

function namedNodes({ config: { cluster } }: Creation): { first: NamedNode; others: NamedNode[] } {
  const nodes = nameNodes(cluster.name, cluster.nodes);
  const first = nodes.find(({ role }) => role === "control-plane") as NamedNode;
  return { first, others: nodes.filter((node) => node !== first) };
}

export function ensureNetworkStep(creation: Creation): Step {
  const { config } = creation;
  return {
    id: "ensure-network",
    title: `Ensuring network (${networkName(config)})`,
    run(context) {
      const { setup } = creation;
      context.onRollback(() =>
        undoNewCluster(creation, setup.isSet ? setup.value.record : { config, env: {}, addonFiles: [] }),
      );
      return setUpNetwork(creation, context);
    },
  };
}

export function startFirstNodeStep(creation: Creation): Step {
  return {
    id: "start-first-node",
    title: `Starting node ${namedNodes(creation).first.name}`,
    needs: ["ensure-network", "images"],
    run: (context) =>
      startFirstNode(creation, context).catch((error: unknown) => retryWithoutIpv6(creation, error, context)),
  };
}

export function prepareFirstNodeStep(creation: Creation): Step {
  const { first, setup, started } = creation;
  return {
    id: "prepare-first-node",
    title: `Preparing node ${namedNodes(creation).first.name}`,
    needs: ["start-first-node"],
    run: async (context) => (first.value = await prepareNode(setup.value, started.value, context)),
  };
}

export function prepareOtherNodesStep(creation: Creation): Step {
  const { others } = namedNodes(creation);
  return {
    id: "prepare-other-nodes",
    title: `Preparing ${others.length} more node${others.length === 1 ? "" : "s"}`,
    needs: ["start-first-node"],
    skip: others.length === 0,
    async run(context) {
      const setup = creation.setup.value;
      const provision = async (config: NamedNode, signal: AbortSignal): Promise<PreparedNode> => {
        const options = { ...context, signal };
        const id = await createNode(setup, config, options);
        return prepareNode(setup, await startNode(setup, { id, config }, options), options);
      };
      creation.others.push(
        ...(await mapConcurrently(others, provision, { ...context, limit: NODES_AT_ONCE })),
      );
    },
  };
}

export function checkLimitsStep({ first, config, otherNodes }: Creation): Step {
  const nodeCount = config.cluster.nodes.length + otherNodes;
  return {
    id: "check-limits",
    needs: ["prepare-first-node"],
    run: (context) => checkNodeLimits(new Work(context), first.value.handle, nodeCount),
  };
}

export function balancerStep(creation: Creation): Step {
  const { config, setup, balancer } = creation;
  const isBalanced = needsBalancer(config.cluster.nodes);
  return {
    id: "balancer",
    title: "Configuring the external load balancer",
    needs: isBalanced ? ["prepare-first-node", "prepare-other-nodes"] : [],
    skip: !isBalanced,
    async run(context) {
      balancer.value = await provisionBalancer(
        setup.value,
        { config, controlPlanes: membersSoFar(creation).controlPlanes },
        context,
      );
    },
  };
}

async function setUpNetwork(
  creation: Creation,
  context: StepContext & { ipv4Only?: boolean },
): Promise<void> {
  const { provider, config } = creation;
  const { network, isNew } = await ensureNetwork(provider, config, context);
  const env = nodeEnvironment(creation, network, context);
  const addonFiles = creation.addonFiles.map(({ path, mode }) => ({ path, mode }));
  creation.setup.value = {
    ...creation,
    network,
    networkIsNew: isNew,
    namedPorts: namedHostPorts(config),
    record: { config, env, addonFiles, certificates: creation.certificates },
    token: newBootstrapToken(),
    bootTimeoutMs: creation.options.bootTimeoutMs,
  };
}

function nodeEnvironment(
  creation: Creation,
  network: Network,
  { emit }: StepContext,
): Record<string, string> {
  const { scope, config } = creation;
  const env = planEnvironment({
    cluster: config.cluster,
    hostEnv: scope.env,
    engineProxy: creation.engine.proxy,
    subnets: network.subnets.map(({ cidr }) => cidr),
    directHosts: nodeSettings(scope.addons, config).noProxy,
  });
  for (const name of loopbackProxies(env)) {
    const gateway = subnetOfFamily(network.subnets, 4)?.gateway ?? "the network's gateway";
    emit({
      type: "warning",
      message: `${name} points at loopback, which inside a node is the node itself, so pulls will fail there.`,
      remedy: `Have the proxy listen on an address that containers reach, such as ${gateway}, and name that.`,
    });
  }
  return { ...env, ...creation.options.nodeEnv };
}

async function startFirstNode(creation: Creation, context: StepContext): Promise<void> {
  const { setup, multiplexer } = creation;
  const config = namedNodes(creation).first;
  const id = await createNode(setup.value, config, context).catch(asNameClash(creation));
  creation.started.value = await startNode(setup.value, { id, config, multiplexer, isFirst: true }, context);
}

/** Some engines discover that the host lacks IPv6 only when the first container joins the network. */
async function retryWithoutIpv6(creation: Creation, error: unknown, context: StepContext): Promise<void> {
  const { provider, setup, config } = creation;
  const { network, networkIsNew } = setup.value;
  const hasSpareIpv6 = config.cluster.networking.ipFamily === "ipv4" && subnetOfFamily(network.subnets, 6);
  if (!hasCode(error, "ENGINE_ERROR") || !networkIsNew || !hasSpareIpv6) throw error;
  await removeCreated(creation);
  if (!(await removeIfUnused(provider, network, context))) throw error;
  await setUpNetwork(creation, { ...context, ipv4Only: true });
  await startFirstNode(creation, context).catch(async (again: unknown) => {
    // IPv6 was not the cause, so later clusters must not inherit a network without it.
    await removeCreated(creation);
    await removeIfUnused(provider, setup.value.network, {});
    throw again;
  });
}
