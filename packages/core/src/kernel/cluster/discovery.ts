import type { Cancel } from "../../base/cancel.ts";
import { KindredError } from "../../base/errors.ts";
import { CLUSTER_LABEL, type ContainerRole, OWNER_LABEL, ROLE_LABEL } from "../../contract/names.ts";
import type { ClusterSummary } from "../../contract/operations.ts";
import type { ContainerSummary, Provider } from "../../contract/provider/index.ts";
import { listVolumesAndContainers, isNodeVolume, prunedAmong } from "./notes.ts";
import { isSetAside } from "./set-aside.ts";

/** By code unit, as kind sorts: the first control plane in this order is the one that ran `kubeadm init`. */
export function byName(a: { readonly name: string }, b: { readonly name: string }): number {
  return a.name < b.name ? -1 : Number(a.name > b.name);
}

/** A node whose container was pruned counts as stopped. */
export async function listClusters(provider: Provider, options: Cancel): Promise<ClusterSummary[]> {
  const clusters = new Map<string, ClusterSummary["nodes"][number][]>();
  const [containers, volumes] = await Promise.all([
    provider.containers.list({ [CLUSTER_LABEL]: "" }, options),
    provider.volumes.list({ [OWNER_LABEL]: "" }, options),
  ]);
  const pruned = prunedAmong(volumes, containers)
    .filter((note) => !containers.some(({ name }) => name === note.name))
    .map((note): ContainerSummary => ({ ...note, running: false }));
  const all = [...containers, ...pruned].sort(byName);
  for (const { name, labels, running, paused } of all) {
    const cluster = labels[CLUSTER_LABEL];
    const isReplaced =
      isSetAside({ name }) &&
      all.some((other) => other.labels[CLUSTER_LABEL] === cluster && !isSetAside(other));
    if (!cluster || isReplaced) continue;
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

export function clusterPruned(name: string): KindredError {
  return new KindredError(
    "NOT_RUNNING",
    `cluster "${name}" is not running, and a prune or an \`rm\` has removed containers of it`,
    { remedy: `Its data is still there. \`kindred start cluster --name ${name}\` makes them again.` },
  );
}

/** For a cluster that has no containers. It may still have volumes. */
export async function clusterNotFound(
  provider: Provider,
  name: string,
  options: Cancel,
): Promise<KindredError> {
  const { volumes, containers } = await listVolumesAndContainers(provider, name, options);
  if (prunedAmong(volumes, containers).length > 0) return clusterPruned(name);
  const left = volumes.filter(isNodeVolume).map((volume) => volume.name);
  if (left.length > 0) {
    return new KindredError(
      "CLUSTER_LOST",
      `the containers of cluster "${name}" were removed before their files were saved, so it cannot be started`,
      {
        remedy:
          `Its etcd data and persistent volumes are still in these ${provider.name} volumes: ${left.join(", ")}. ` +
          "Mount them in a container to copy out what you need, before you delete a cluster of that name.",
      },
    );
  }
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
      ? `Pass --if-missing to use it, change it with \`kindred update cluster\`, choose another name with --name, or delete it with \`kindred delete cluster --name ${name}\`.`
      : `It is ${state === "partial" ? "partly " : ""}stopped. Start it with \`kindred start cluster --name ${name}\`, or choose another name with --name.`;
  return new KindredError("CLUSTER_EXISTS", `node(s) already exist for a cluster with the name "${name}"`, {
    remedy,
    cause,
  });
}
