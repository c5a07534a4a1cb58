import type { Cancel } from "../../base/cancel.ts";
import { mapConcurrently } from "../../base/concurrency.ts";
import { KindredError } from "../../base/errors.ts";
import type { ClusterRecord, Node } from "../../contract/cluster.ts";
import { CLUSTER_LABEL, type ContainerRole } from "../../contract/names.ts";
import type { Provider } from "../../contract/provider/index.ts";
import { nodeHandle, type NodeHandle } from "../node/handle.ts";
import { byName, clusterNotFound, clusterPruned } from "./discovery.ts";
import { prunedContainers } from "./notes.ts";
import { readRecord } from "./record.ts";
import { withoutSetAside } from "./set-aside.ts";

/** The containers of one cluster, by role, each list sorted by name. */
export interface Members {
  /** The first control plane that runs, or else the first. */
  readonly controlPlane: NodeHandle;
  readonly controlPlanes: readonly NodeHandle[];
  /** Control planes, then workers. */
  readonly nodes: readonly NodeHandle[];
  readonly balancer: NodeHandle | undefined;
  /** The nodes, then any balancer. */
  readonly containers: readonly NodeHandle[];
}

/** Empty if there is no such cluster. */
export async function listContainers(
  provider: Provider,
  cluster: string,
  options: Cancel,
): Promise<NodeHandle[]> {
  // An empty label value would match every cluster.
  const found = cluster === "" ? [] : await provider.containers.list({ [CLUSTER_LABEL]: cluster }, options);
  if (found.length === 0) return [];
  const ids = withoutSetAside(found).map(({ id }) => id);
  const containers = await provider.containers.inspect(ids, options);
  return containers.map((container) => nodeHandle(provider, container)).sort(byName);
}

/** Rejects if there is no such cluster. A cluster whose containers were all pruned is a stopped one, with none. */
export async function findContainers(
  provider: Provider,
  cluster: string,
  options: Cancel,
): Promise<NodeHandle[]> {
  const containers = await listContainers(provider, cluster, options);
  if (containers.length > 0 || (await prunedContainers(provider, cluster, options)).length > 0)
    return containers;
  throw await clusterNotFound(provider, cluster, options);
}

export async function findMembers(provider: Provider, cluster: string, options: Cancel): Promise<Members> {
  const containers = await listContainers(provider, cluster, options);
  if (containers.length === 0) throw await clusterNotFound(provider, cluster, options);
  const hasControlPlane = containers.some(({ role }) => role === "control-plane");
  if (!hasControlPlane && (await prunedContainers(provider, cluster, options)).length > 0)
    throw clusterPruned(cluster);
  return membersOf(cluster, containers);
}

export function membersOf(cluster: string, containers: readonly NodeHandle[]): Members {
  const withRole = (role: string): NodeHandle[] =>
    containers.filter((node) => node.role === role).sort(byName);
  const controlPlanes = withRole("control-plane");
  const controlPlane = controlPlanes.find(({ running }) => running) ?? controlPlanes[0];
  if (!controlPlane) {
    throw new KindredError("NO_CONTROL_PLANE", `cluster "${cluster}" has no control-plane node`, {
      remedy: `Delete what is left of it with \`kindred delete cluster --name ${cluster}\`.`,
    });
  }
  const nodes = [...controlPlanes, ...withRole("worker")];
  const balancers = withRole("external-load-balancer");
  return { controlPlane, controlPlanes, nodes, balancer: balancers[0], containers: [...nodes, ...balancers] };
}

/** By its container's name, with or without the cluster's before it, or else by its Node's. */
export async function memberCalled(
  cluster: string,
  { containers, nodes }: Members,
  { name, signal }: Cancel & { readonly name: string },
): Promise<NodeHandle | undefined> {
  const named = (wanted: string): NodeHandle | undefined => containers.find((node) => node.name === wanted);
  const container = named(name) ?? named(`${cluster}-${name}`);
  if (container) return container;
  const names = await mapConcurrently(nodes, (node, signal) => node.kubernetesName({ signal }), { signal });
  return nodes[names.indexOf(name)];
}

export async function requireMember(
  cluster: string,
  members: Members,
  options: Cancel & { readonly name: string },
): Promise<NodeHandle> {
  const member = await memberCalled(cluster, members, options);
  if (!member) throw nodeNotFound(cluster, members, options.name);
  return member;
}

export function nodeNotFound(cluster: string, { nodes }: Members, name: string): KindredError {
  return new KindredError("NODE_NOT_FOUND", `cluster "${cluster}" has no node "${name}"`, {
    remedy: `Its nodes are: ${nodes.map((member) => member.name).join(", ")}.`,
  });
}

export function canServeApi(containers: readonly Node[]): boolean {
  const runs = (role: ContainerRole): boolean[] =>
    containers.filter((node) => node.role === role).map(({ running }) => running);
  return runs("control-plane").includes(true) && !runs("external-load-balancer").includes(false);
}

/** `purpose` completes "so kindred cannot ...". */
export async function requireRecord(
  cluster: string,
  { controlPlane }: Members,
  options: Cancel & { readonly purpose: string },
): Promise<ClusterRecord> {
  const record = await readRecord(controlPlane, options);
  if (record) return record;
  throw new KindredError(
    "MADE_BY_KIND",
    `cluster "${cluster}" was made by kind, which keeps no record of its config (mounts, ports and patches), ` +
      `so kindred cannot ${options.purpose}`,
    { remedy: "Create the cluster with kindred. The same config file works." },
  );
}

export function requireRunning(cluster: string, nodes: readonly (Node | undefined)[]): void {
  const stopped = nodes.find((node) => node?.running === false);
  if (!stopped) return;
  throw new KindredError("NOT_RUNNING", `node "${stopped.name}" of cluster "${cluster}" is not running`, {
    remedy: `Start it with \`kindred start cluster --name ${cluster}\`.`,
  });
}
