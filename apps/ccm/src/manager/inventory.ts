import { type ContainerSummary, OWNER_LABEL } from "@kindred/core";
import { CLUSTER_LABEL, SET_ASIDE_SUFFIX } from "@kindred/core/internal";
import { SERVICE_LABEL } from "../balancer/labels.ts";
import { CLOUD_PROVIDER_KIND_LABEL } from "../services/rivals.ts";

/** The containers that concern one cluster. */
export interface Inventory {
  readonly nodes: ContainerSummary[];
  /** Its balancers and publishers. */
  readonly helpers: ContainerSummary[];
  /** cloud-provider-kind's. */
  readonly proxies: ContainerSummary[];
}

/** Sorts an engine's containers by cluster. */
export function takeInventory(containers: readonly ContainerSummary[]): Map<string, Inventory> {
  const clusters = new Map<string, Inventory>();
  const file = (cluster: string | undefined, kind: keyof Inventory, container: ContainerSummary): void => {
    if (!cluster) return;
    const inventory = clusters.get(cluster) ?? { nodes: [], helpers: [], proxies: [] };
    inventory[kind].push(container);
    clusters.set(cluster, inventory);
  };
  for (const container of containers) {
    const { labels, name } = container;
    // A node that is being made again is set aside, and counts until its successor is there.
    const hasSuccessor = (): boolean => containers.some((other) => other.name + SET_ASIDE_SUFFIX === name);
    if (name.endsWith(SET_ASIDE_SUFFIX) && (SERVICE_LABEL in labels || hasSuccessor())) continue;
    // An image that was committed from a node hands that node's labels down to a helper.
    if (SERVICE_LABEL in labels) file(labels[OWNER_LABEL], "helpers", container);
    else file(labels[CLUSTER_LABEL], "nodes", container);
    file(labels[CLOUD_PROVIDER_KIND_LABEL], "proxies", container);
  }
  return clusters;
}
