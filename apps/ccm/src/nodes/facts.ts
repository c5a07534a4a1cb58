import type { Attachment } from "@kindred/core";
import type { NodeObject } from "../kubernetes/objects.ts";

export const EXCLUDE_LABEL = "node.kubernetes.io/exclude-from-external-load-balancers";
export const PROVIDED_ADDRESS = "alpha.kubernetes.io/provided-node-ip";

/** The container behind a Node. */
export interface Machine {
  readonly name: string;
  readonly running: boolean;
  readonly network: Attachment;
}

/** The container that a Node's provider ID names, in kind's form or in cloud-provider-kind's. */
export function containerNameOf(node: NodeObject): string | undefined {
  return /^kind:\/\/[^/]+\/[^/]+\/([^/]+)$/.exec(node.spec?.providerID ?? "")?.[1];
}

/** A patch may give a Node any name, and may drop its provider ID too. Its address then tells. */
export function machineOf(node: NodeObject, machines: readonly Machine[]): Machine | undefined {
  if (isSimulated(node)) return undefined;
  const named = (name: string | undefined): Machine | undefined =>
    machines.find((machine) => machine.name === name);
  const namesake = named(containerNameOf(node)) ?? named(node.metadata?.name);
  if (namesake || containerNameOf(node) !== undefined) return namesake;
  const addresses = [
    ...(node.metadata?.annotations?.[PROVIDED_ADDRESS]?.split(",") ?? []),
    ...(node.status?.addresses ?? []).map(({ address }) => address),
  ];
  return machines.find(({ network }) =>
    addresses.some((text) => text === network.ipv4 || text === network.ipv6),
  );
}

export function isSimulated(node: NodeObject): boolean {
  return node.metadata?.annotations?.["kwok.x-k8s.io/node"] !== undefined;
}

function isReady(node: NodeObject): boolean {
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
