import type { Attachment } from "@kindred/core";
import type { NodeObject } from "../kubernetes/objects.ts";

export const EXCLUDE_LABEL = "node.kubernetes.io/exclude-from-external-load-balancers";

/** The container behind a Node. */
export interface Machine {
  readonly name: string;
  readonly running: boolean;
  readonly network: Attachment;
}

export function isSimulated(node: NodeObject): boolean {
  return node.metadata?.annotations?.["kwok.x-k8s.io/node"] !== undefined;
}

export function isReady(node: NodeObject): boolean {
  return node.status?.conditions?.some(({ type, status }) => type === "Ready" && status === "True") ?? false;
}

/** Whether load balancers may send traffic to it. A cordoned node still takes traffic. */
export function takesTraffic(node: NodeObject): boolean {
  const excluded = node.metadata?.labels?.[EXCLUDE_LABEL];
  return (
    isReady(node) &&
    !isSimulated(node) &&
    !node.metadata?.deletionTimestamp &&
    (excluded === undefined || /^(false|f|0)$/i.test(excluded)) &&
    !node.spec?.taints?.some(({ key }) => key === "ToBeDeletedByClusterAutoscaler")
  );
}
