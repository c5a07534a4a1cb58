import type { Cancel } from "../../base/cancel.ts";
import { mapConcurrently } from "../../base/concurrency.ts";
import { NODES_AT_ONCE } from "../../base/work.ts";
import type { KubernetesApi } from "../../contract/cluster.ts";
import type { NodeHandle } from "../node/handle.ts";
import { findNode, reportsReady } from "./nodes.ts";
import { getObject, listObjects } from "./objects.ts";

const KINDNET = { resource: "daemonsets", namespace: "kube-system", name: "kindnet" } as const;
const KINDNET_PODS = { resource: "pods", namespace: "kube-system", labelSelector: "app=kindnet" } as const;

export async function runsKindnet(api: KubernetesApi, options: Cancel): Promise<boolean> {
  return (await getObject(api, KINDNET, options)) !== undefined;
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
  const pods = (await listObjects(api, KINDNET_PODS, { signal })).filter(reportsReady);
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
