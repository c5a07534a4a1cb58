import type { Cancel } from "../../base/cancel.ts";
import { KindredError } from "../../base/errors.ts";
import type { ClusterSummary } from "../../contract/api.ts";
import { CLUSTER_LABEL, type ContainerRole, ROLE_LABEL } from "../../contract/names.ts";
import type { Provider } from "../../contract/provider/index.ts";

/** By code unit, as kind sorts: the first control plane in this order is the one that ran `kubeadm init`. */
export function byName(a: { readonly name: string }, b: { readonly name: string }): number {
  return a.name < b.name ? -1 : Number(a.name > b.name);
}

export async function listClusters(provider: Provider, options: Cancel): Promise<ClusterSummary[]> {
  const clusters = new Map<string, ClusterSummary["nodes"][number][]>();
  const containers = await provider.containers.list({ [CLUSTER_LABEL]: "" }, options);
  for (const { name, labels, running, paused } of containers.sort(byName)) {
    const cluster = labels[CLUSTER_LABEL];
    if (!cluster) continue;
    const node = {
      name,
      role: labels[ROLE_LABEL] as ContainerRole,
      running: running && !paused,
      ...(paused && { paused }),
    };
    clusters.set(cluster, [...(clusters.get(cluster) ?? []), node]);
  }
  return [...clusters].map(([name, nodes]) => ({ name, state: stateOf(nodes), nodes })).sort(byName);
}

function stateOf(nodes: ClusterSummary["nodes"]): ClusterSummary["state"] {
  if (nodes.every(({ running }) => running)) return "running";
  return nodes.some(({ running }) => running) ? "partial" : "stopped";
}

export async function clusterNotFound(
  provider: Provider,
  name: string,
  options: Cancel,
): Promise<KindredError> {
  const others = (await listClusters(provider, options)).map((cluster) => `"${cluster.name}"`);
  const remedy =
    others.length === 0
      ? `There are no clusters on ${provider.name}. Create one with \`kindred create cluster\`.`
      : `Choose one with --name. The clusters on ${provider.name} are: ${others.join(", ")}.`;
  return new KindredError("CLUSTER_NOT_FOUND", `unknown cluster "${name}"`, { remedy });
}

export function clusterExists(
  { name, state }: Pick<ClusterSummary, "name" | "state">,
  cause?: unknown,
): KindredError {
  const remedy =
    state === "running"
      ? `Pass --if-missing to use it, choose another name with --name, or delete it with \`kindred delete cluster --name ${name}\`.`
      : `It is ${state === "partial" ? "partly " : ""}stopped. Start it with \`kindred start cluster --name ${name}\`, or choose another name with --name.`;
  return new KindredError("CLUSTER_EXISTS", `node(s) already exist for a cluster with the name "${name}"`, {
    remedy,
    cause,
  });
}
