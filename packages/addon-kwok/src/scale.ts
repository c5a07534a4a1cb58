import type { CallOptions, ClusterAccess } from "@kindred/core";
import { type Connection, list } from "./api.ts";
import { ensureController, SEE_CONTROLLER_LOG } from "./controller.ts";
import { addNodes, waitUntilManaged } from "./grow.ts";
import { readClusterFacts, type ClusterFacts } from "./kubeadm.ts";
import { isOurs, KWOK_MARK, nodeName, NODES_PATH, type ApiNode, type Surroundings } from "./node.ts";
import { sharedPodRange } from "./pod-range.ts";
import type { SimulatedNodes } from "./settings.ts";
import { removeNodes, removeOrphans } from "./shrink.ts";
import { ensureStaticPod, SEE_EXPORTED_LOGS, staticPodHost } from "./static-pod.ts";

export interface ScaleResult {
  readonly added: number;
  readonly removed: number;
}

/** Brings the number of simulated nodes to `replicas`. Running it again finishes an interrupted run. */
export async function scale(
  cluster: ClusterAccess,
  settings: SimulatedNodes,
  options: CallOptions,
): Promise<ScaleResult> {
  const connection = { api: await cluster.api(options), signal: options.signal };
  const nodes: ApiNode[] = [];
  for await (const node of list<ApiNode>(connection, NODES_PATH)) nodes.push(node);
  const { keep, add, remove } = plan(nodes, settings.replicas);
  const host = await staticPodHost(cluster, options);

  if (settings.replicas > 0) {
    const facts = await readClusterFacts(connection);
    const surroundings = {
      ...surroundingsOf(nodes, facts),
      ...(host && (await describeApiServer(connection))),
    };
    await (host
      ? ensureStaticPod(connection, host, settings.image)
      : ensureController(connection, facts, settings.image));
    options.onEvent?.({
      type: "debug",
      level: 1,
      message: `The kwok controller is running; adding ${add.length} nodes`,
    });
    await addNodes(connection, { names: add, settings, surroundings });
  }
  await removeNodes(connection, remove);
  if (add.length === 0) {
    const names = new Set(nodes.map(({ metadata }) => metadata.name));
    for (const name of remove) names.delete(name);
    await removeOrphans(connection, names);
  }
  if (settings.replicas > 0)
    await waitUntilManaged(connection, [...keep, ...add], host ? SEE_EXPORTED_LOGS : SEE_CONTROLLER_LOG);
  return { added: add.length, removed: remove.length };
}

/** The highest serial numbers go first, and new nodes fill the lowest free ones. */
export function plan(
  nodes: readonly ApiNode[],
  replicas: number,
): Record<"keep" | "add" | "remove", string[]> {
  const taken = new Set(nodes.map(({ metadata }) => metadata.name));
  const ours = nodes
    .filter(isOurs)
    .map(({ metadata }) => metadata.name)
    .sort();
  const add: string[] = [];
  for (let serial = 0; ours.length + add.length < replicas; serial++) {
    if (!taken.has(nodeName(serial))) add.push(nodeName(serial));
  }
  return { keep: ours.slice(0, replicas), add, remove: ours.slice(replicas) };
}

function surroundingsOf(nodes: readonly ApiNode[], { podSubnets }: ClusterFacts): Surroundings {
  const real = nodes.find(({ metadata }) => !metadata.annotations?.[KWOK_MARK.key]);
  const { architecture = "amd64", kubeletVersion = "" } = real?.status.nodeInfo ?? {};
  const taken = nodes.flatMap(({ spec }) => spec.podCIDRs ?? []);
  const podCidrs =
    nodes.find(isOurs)?.spec.podCIDRs ?? podSubnets.map((subnet) => sharedPodRange(subnet, taken));
  return { architecture, kubeletVersion, podCidrs };
}

/** With no real Node to take after, simulated ones match the API server. */
async function describeApiServer({ api, signal }: Connection): Promise<ApiNode["status"]["nodeInfo"]> {
  const { gitVersion, platform } = (await api.request({ path: "/version" }, { signal })) as {
    gitVersion: string;
    platform: string;
  };
  return { architecture: platform.replace(/^.*\//, ""), kubeletVersion: gitVersion };
}
