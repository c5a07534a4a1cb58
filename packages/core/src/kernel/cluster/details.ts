import type { Cancel } from "../../base/cancel.ts";
import type { ClusterSummary } from "../../contract/operations.ts";
import type { Provider } from "../../contract/provider/index.ts";
import { ownSettings } from "../../plan/nodes.ts";
import { nodeHandle } from "../node/handle.ts";
import { publishedEndpoint, serverUrl } from "./credentials.ts";

/** Adds what a listing of containers does not tell. */
export async function withDetails(
  provider: Provider,
  clusters: readonly ClusterSummary[],
  options: Cancel,
): Promise<ClusterSummary[]> {
  const names = clusters.flatMap(({ nodes }) => nodes.map(({ name }) => name));
  const containers = names.length > 0 ? await provider.containers.inspect(names, options) : [];
  const byName = new Map(containers.map((container) => [container.name, container]));
  return clusters.map((cluster) => {
    const front = ["external-load-balancer", "control-plane"].flatMap((wanted) =>
      cluster.nodes.filter(({ role }) => role === wanted),
    )[0];
    const endpoint = publishedEndpoint(byName.get(front?.name ?? "")?.ports ?? []);
    const nodes = cluster.nodes.map((node) => {
      const container = byName.get(node.name);
      if (!container) return node;
      const handle = nodeHandle(provider, container);
      const { ipv4, ipv6 } = handle.network;
      return {
        ...node,
        image: container.image,
        ipv4,
        ipv6,
        limits: ownSettings(handle.container.labels).limits,
      };
    });
    return { ...cluster, server: endpoint && serverUrl(endpoint), nodes };
  });
}
