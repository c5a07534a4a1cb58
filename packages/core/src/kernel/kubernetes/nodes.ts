import type { Cancel } from "../../base/cancel.ts";
import type { KubernetesApi } from "../../contract/cluster.ts";
import type { NodeHandle } from "../node/handle.ts";
import { getObject } from "./objects.ts";
import type { Conditions, NodeObject } from "./types.ts";

export const NOT_READY_TAINT = "node.kubernetes.io/not-ready";
export const CONTROL_PLANE_TAINT = "node-role.kubernetes.io/control-plane";

/** A container's Node, once it has registered. */
export async function findNode(
  api: KubernetesApi,
  node: NodeHandle,
  options: Cancel,
): Promise<NodeObject | undefined> {
  // Nearly every Node has its container's name, and asking the container costs an exec.
  const object = await getObject(api, { resource: "nodes", name: node.name }, options);
  if (object) return object;
  const name = await node.kubernetesName(options);
  return name === node.name ? undefined : getObject(api, { resource: "nodes", name }, options);
}

/** Whether a Node or a pod has the condition Ready. */
export function reportsReady({ status }: { readonly status?: Conditions }): boolean {
  return status?.conditions?.find(({ type }) => type === "Ready")?.status === "True";
}

export function hasTaint({ spec }: NodeObject, key: string): boolean {
  return spec?.taints?.some((taint) => taint.key === key) ?? false;
}
