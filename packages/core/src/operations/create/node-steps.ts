import { nodeSettings } from "../../parts/addon-hooks.ts";
import { provisionBalancer } from "../../lifecycle/api-balancer/provision.ts";
import { removeAddons, removeOwned } from "../../lifecycle/teardown.ts";
import { clusterExists } from "../../parts/cluster/discovery.ts";
import { type NamedNode, nameNodes, needsBalancer, networkName } from "../../contract/names.ts";
import { checkNodeLimits } from "../../parts/host/limits.ts";
import { hasCode } from "../../base/errors.ts";
import { ensureNetwork, removeIfUnused } from "../../parts/network/ensure.ts";
import { subnetOfFamily } from "../../plan/subnets.ts";
import { newBootstrapToken } from "../../parts/node/kubeadm.ts";
import { newCallId, removeCreated } from "../../lifecycle/provision/placement.ts";
import { createNode, prepareNode, startNode } from "../../lifecycle/provision/node.ts";
import { BALANCER_IMAGE } from "../../plan/containers.ts";
import { loopbackProxies, planEnvironment } from "../../plan/environment.ts";
import type { Network } from "../../contract/provider/index.ts";
import { mapConcurrently } from "../../base/steps/concurrency.ts";
import type { Step, StepContext } from "../../base/steps/runner.ts";
import { type Creation, nodesOf } from "./creation.ts";
import { ensureImageStep } from "../../lifecycle/pull-image.ts";

const NODES_AT_ONCE = 8;

/** From nothing to booted, configured containers. */
export function nodeSteps(creation: Creation): Step[] {
  const { provider, config } = creation;
  const nodes = nameNodes(config.cluster.name, config.cluster.nodes);
  const first = nodes.find(({ role }) => role === "control-plane") as NamedNode;
  const others = nodes.filter((node) => node !== first);
  const balanced = needsBalancer(nodes);
  const images = [...new Set(nodes.map(({ image }) => image))].map((image) =>
    ensureImageStep(provider, image),
  );
  if (balanced)
    images.push({ ...ensureImageStep(provider, BALANCER_IMAGE), title: "Ensuring the balancer's image" });
  let networkIsNew = false;

  return [
    ...images,
    {
      id: "ensure-network",
      title: `Ensuring network (${networkName(config)})`,
      run: async (context) => (networkIsNew = await setUpNetwork(creation, context)),
    },
    {
      // By itself, so that of two creates with one name, the one that makes this container wins.
      id: "start-first-node",
      title: `Starting node ${first.name}`,
      needs: ["ensure-network", ...images.map(({ id }) => id)],
      run: (context) => startFirstNode(creation, { first, networkIsNew }, context),
    },
    { id: "network", needs: ["start-first-node"] },
    {
      id: "prepare-first-node",
      title: `Preparing node ${first.name}`,
      needs: ["start-first-node"],
      run: async (context) => {
        creation.first.value = await prepareNode(creation.setup.value, creation.started.value, context);
      },
    },
    {
      id: "prepare-other-nodes",
      title: `Preparing ${others.length} more node${others.length === 1 ? "" : "s"}`,
      needs: ["start-first-node"],
      skip: others.length === 0,
      run: (context) => addOtherNodes(creation, others, context),
    },
    {
      id: "check-limits",
      needs: ["prepare-first-node"],
      run: (context) =>
        checkNodeLimits(creation.first.value.handle, {
          ...context,
          nodeCount: nodes.length + creation.otherNodes,
        }),
    },
    {
      id: "balancer",
      title: "Configuring the external load balancer",
      needs: balanced ? ["prepare-first-node", "prepare-other-nodes"] : [],
      skip: !balanced,
      run: async (context) => {
        const controlPlanes = nodesOf(creation).filter(({ role }) => role === "control-plane");
        creation.balancer.value = await provisionBalancer(
          creation.setup.value,
          { config, controlPlanes },
          context,
        );
      },
    },
  ];
}

/** Tells whether it made the network. */
async function setUpNetwork(
  creation: Creation,
  context: StepContext & { ipv4Only?: boolean },
): Promise<boolean> {
  const { provider, config, cluster } = creation;
  context.onRollback(async () => {
    const owned = { cluster: cluster.name, network: networkName(config) };
    // Whatever bears the cluster's name belongs to another call, until this one has claimed the name.
    if (creation.claimed.isSet || (await cluster.nodes()).length === 0)
      await removeOwned(provider, owned, {});
  });
  const { network, isNew } = await ensureNetwork(provider, config, context);
  const env = nodeEnvironment(creation, network, context);
  const addonFiles = creation.addonFiles.map(({ path, mode }) => ({ path, mode }));
  creation.setup.value = {
    ...creation,
    network,
    record: { config, env, addonFiles },
    addons: creation.scope.addons,
    callId: newCallId(),
    token: newBootstrapToken(),
    bootTimeoutMs: creation.options.bootTimeoutMs,
  };
  return isNew;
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

async function startFirstNode(
  creation: Creation,
  { first, networkIsNew }: { readonly first: NamedNode; readonly networkIsNew: boolean },
  context: StepContext,
): Promise<void> {
  const setup = creation.setup.value;
  context.onRollback(() => removeCreated(setup));
  const id = await createNode(setup, first, context).catch((error: unknown) => {
    throw hasCode(error, "NAME_IN_USE") ? clusterExists(creation.cluster.name, error) : error;
  });
  creation.claimed.value = id;
  try {
    creation.started.value = await startNode(
      setup,
      { id, config: first, session: creation.config.extensions.plain ? undefined : creation.session },
      context,
    );
  } catch (error) {
    // Some engines discover that the host lacks IPv6 only when the first container joins the network.
    const hasSpareIpv6 =
      creation.config.cluster.networking.ipFamily === "ipv4" && subnetOfFamily(setup.network.subnets, 6);
    if (!hasCode(error, "ENGINE_ERROR") || !networkIsNew || !hasSpareIpv6) throw error;
    await removeCreated(setup);
    creation.claimed.clear();
    if (!(await removeIfUnused(setup.provider, setup.network, context))) throw error;
    await setUpNetwork(creation, { ...context, ipv4Only: true });
    // If IPv6 was not the cause, later clusters must not inherit a network without it.
    context.onRollback(() => removeIfUnused(setup.provider, creation.setup.value.network, {}));
    return startFirstNode(creation, { first, networkIsNew: false }, context);
  }
  context.onRollback(() =>
    removeAddons(creation.cluster, creation.scope, { record: setup.record, emit: context.emit }),
  );
}

async function addOtherNodes(
  creation: Creation,
  nodes: readonly NamedNode[],
  context: StepContext,
): Promise<void> {
  const setup = creation.setup.value;
  const prepared = await mapConcurrently(
    nodes,
    async (config, signal) => {
      const options = { signal, emit: context.emit };
      const id = await createNode(setup, config, options);
      return prepareNode(setup, await startNode(setup, { id, config }, options), options);
    },
    { signal: context.signal, limit: NODES_AT_ONCE },
  );
  creation.others.push(...prepared);
}
