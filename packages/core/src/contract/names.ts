import type { Config, NodeConfig, NodeRole } from "./config.ts";
import type { Limits } from "./provider/index.ts";

/** kind's labels. Only nodes and the API balancer may carry them, or clients take others for nodes. */
export const CLUSTER_LABEL = "io.x-k8s.kind.cluster";
export const ROLE_LABEL = "io.x-k8s.kind.role";
/** Names the cluster that a helper container, volume or network is deleted with. */
export const OWNER_LABEL = "io.kindred.owner";
/** `NAMESPACE/NAME` of the Service that a container of the cloud controller manager serves. */
export const SERVICE_LABEL = "io.kindred.ccm.service";
/** Marks the containers that one call made, so that undoing it touches no others. */
export const CALL_LABEL = "io.kindred.call";

/** Ends the names of a cluster's containers while a restore is taking its place. */
export const SET_ASIDE_SUFFIX = ".replaced";

export const DEFAULT_CLUSTER_NAME = "kind";
export const DEFAULT_NETWORK_NAME = "kind";
export const API_PORT = 6443;
/** How nodes and pods reach the host. */
export const HOST_NAME = "host.kindred.internal";

export type ContainerRole = NodeRole | "external-load-balancer";

export interface NamedNode extends NodeConfig {
  readonly name: string;
  /** Its own, which go before those of the config. */
  readonly limits?: Limits | undefined;
}

/** `ordinal` counts from 1 within a role, and the first has no digit. */
export function containerName(cluster: string, role: ContainerRole, ordinal = 1): string {
  return `${cluster}-${role}${ordinal === 1 ? "" : ordinal}`;
}

export function nameNodes(cluster: string, nodes: readonly NodeConfig[]): NamedNode[] {
  const counts = { "control-plane": 0, worker: 0 };
  return nodes.map((node) => ({ ...node, name: containerName(cluster, node.role, ++counts[node.role]) }));
}

export function needsBalancer(nodes: readonly { readonly role: string }[]): boolean {
  return nodes.filter(({ role }) => role === "control-plane").length > 1;
}

/** The container by whose name nodes reach the API server. */
export function endpointHost(cluster: string, nodes: readonly { readonly role: string }[]): string {
  return containerName(cluster, needsBalancer(nodes) ? "external-load-balancer" : "control-plane");
}

export function contextName(cluster: string): string {
  return `kind-${cluster}`;
}

export function networkName({ extensions }: Config): string {
  return extensions.network.name ?? DEFAULT_NETWORK_NAME;
}
