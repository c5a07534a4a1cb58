import type { Cancel } from "../../base/cancel.ts";
import { mapConcurrently } from "../../base/concurrency.ts";
import type { KubernetesApi } from "../../contract/cluster.ts";
import type { NodeHandle } from "../node/handle.ts";
import { findNode, type NodeObject, readObject, reportsReady } from "./nodes.ts";

const KINDNET = "/apis/apps/v1/namespaces/kube-system/daemonsets/kindnet";
const KINDNET_PODS = "/api/v1/namespaces/kube-system/pods?labelSelector=app%3Dkindnet";
const NODES_AT_ONCE = 8;

interface PodList {
  readonly items: readonly (Pick<NodeObject, "status"> & { readonly spec: { readonly nodeName?: string } })[];
}

export async function runsKindnet(api: KubernetesApi, options: Cancel): Promise<boolean> {
  return (await readObject(api, KINDNET, options)) !== undefined;
}

/**
 * What the pod network still lacks, if anything. A node is Ready once it has a CNI config, but masquerading,
 * policies and routes to other nodes come later.
 */
export async function podNetworkLacks(
  api: KubernetesApi,
  nodes: readonly NodeHandle[],
  signal: AbortSignal,
): Promise<string | undefined> {
  // Nothing is known of a pod network that the user brought.
  if (!(await runsKindnet(api, { signal }))) return undefined;
  const limits = { signal, limit: NODES_AT_ONCE };
  const objects = await mapConcurrently(nodes, (node, signal) => findNode(api, node, { signal }), limits);
  const pods = (await readObject<PodList>(api, KINDNET_PODS, { signal }))?.items.filter(reportsReady) ?? [];
  const without = nodes.find(
    (_, index) => !pods.some(({ spec }) => spec.nodeName === objects[index]?.metadata.name),
  );
  if (without) return `kindnet to run on ${without.name}`;
  if (nodes.length === 1) return undefined;

  const missingRoute = async (node: NodeHandle, signal: AbortSignal): Promise<string | undefined> => {
    const { stdout } = await node.exec({ argv: ["sh", "-c", "ip -4 route; ip -6 route"] }, { signal });
    const routed = new Set(stdout.split("\n").map((route) => route.split(" ")[0]));
    const other = nodes.find(
      (other, index) => other !== node && objects[index]?.spec?.podCIDRs?.some((cidr) => !routed.has(cidr)),
    );
    return other && `a route from ${node.name} to the pods of ${other.name}`;
  };
  return (await mapConcurrently(nodes, missingRoute, limits)).find(Boolean);
}
