import type { Cancel } from "../../base/cancel.ts";
import { ignoring } from "../../base/errors.ts";
import type { KubernetesApi, Node } from "../../contract/cluster.ts";

export const NOT_READY_TAINT = "node.kubernetes.io/not-ready";
export const CONTROL_PLANE_TAINT = "node-role.kubernetes.io/control-plane";

export interface NodeObject {
  readonly metadata: { readonly name: string; readonly resourceVersion: string };
  readonly spec?: {
    readonly taints?: readonly { readonly key: string }[];
    readonly podCIDRs?: readonly string[];
    readonly unschedulable?: boolean;
  };
  readonly status?: {
    readonly conditions?: readonly { type: string; status: string; lastHeartbeatTime?: string }[];
  };
}

/** Resolves with `undefined` for an object that does not exist. */
export async function readObject<T = object>(
  api: KubernetesApi,
  path: string,
  { signal }: Cancel,
): Promise<T | undefined> {
  return (await api.request({ path }, { signal }).catch(ignoring("NOT_FOUND"))) as T | undefined;
}

export function nodePath(name: string): string {
  return `/api/v1/nodes/${name}`;
}

/** A container's Node, once it has registered. */
export function findNode(api: KubernetesApi, node: Node, options: Cancel): Promise<NodeObject | undefined> {
  return readObject<NodeObject>(api, nodePath(node.name), options);
}

export function reportsReady({ status }: Pick<NodeObject, "status">): boolean {
  return status?.conditions?.find(({ type }) => type === "Ready")?.status === "True";
}

export function hasTaint({ spec }: NodeObject, key: string): boolean {
  return spec?.taints?.some((taint) => taint.key === key) ?? false;
}
