import type { KubernetesObject } from "@kindred/core";
import type { Metadata } from "./api.ts";
import { FIXED_LABELS, type SimulatedNodes } from "./settings.ts";

export const KWOK_MARK = { key: "kwok.x-k8s.io/node", value: "fake" };
export const NODES_PATH = "/api/v1/nodes";
export const LEASES_PATH = "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases";

/** The parts of a Node that are read here. */
export interface ApiNode {
  readonly metadata: Metadata;
  readonly spec: {
    readonly podCIDRs?: readonly string[];
    readonly taints?: readonly { readonly key: string }[];
  };
  readonly status: {
    readonly conditions?: readonly { readonly type: string; readonly status: string }[];
    readonly nodeInfo: { readonly architecture: string; readonly kubeletVersion: string };
  };
}

/** What simulated nodes take from the cluster that they join. */
export interface Surroundings {
  readonly architecture: string;
  readonly kubeletVersion: string;
  readonly podCidrs: readonly string[];
}

export function nodeName(serial: number): string {
  return `kwok-node-${String(serial).padStart(6, "0")}`;
}

export function isNodeName(name: string): boolean {
  return /^kwok-node-\d{6}$/.test(name);
}

/** Nodes that users made for kwok themselves are simulated, but not ours to count or remove. */
export function isOurs({ metadata: { name, labels } }: ApiNode): boolean {
  return isNodeName(name) && labels?.["app.kubernetes.io/managed-by"] === "kindred";
}

export function isReady({ status }: ApiNode): boolean {
  return status.conditions?.some((each) => each.type === "Ready" && each.status === "True") ?? false;
}

export const TAINT = { ...KWOK_MARK, effect: "NoSchedule" };

/**
 * It has no address. kindnet routes each node's pod range to that node's address: it crashes on one that
 * it cannot reach, and takes a real node's for its own.
 */
export function simulatedNode(
  name: string,
  settings: SimulatedNodes,
  surroundings: Surroundings,
  now: Date,
): KubernetesObject {
  const { architecture, kubeletVersion, podCidrs } = surroundings;
  const { cpu = "32", memory = "256Gi", pods = 110 } = settings;
  const resources = { cpu, memory, pods: String(pods) };
  const labels = {
    "kubernetes.io/hostname": name,
    "kubernetes.io/os": "linux",
    "kubernetes.io/arch": architecture,
    "kubernetes.io/role": "agent",
    "node-role.kubernetes.io/agent": "",
    ...settings.labels,
    ...FIXED_LABELS,
  };
  const condition = (type: string, status: string, reason: string): object => ({
    type,
    status,
    reason,
    lastHeartbeatTime: now,
    lastTransitionTime: now,
  });
  return {
    apiVersion: "v1",
    kind: "Node",
    metadata: {
      name,
      // The controller manager would add the beta labels and the TTL, each with a write of its own.
      labels: {
        ...labels,
        "beta.kubernetes.io/os": labels["kubernetes.io/os"],
        "beta.kubernetes.io/arch": labels["kubernetes.io/arch"],
      },
      annotations: { [KWOK_MARK.key]: KWOK_MARK.value, "node.alpha.kubernetes.io/ttl": "0" },
    },
    spec: { taints: [TAINT], podCIDR: podCidrs[0], podCIDRs: podCidrs },
    status: {
      capacity: resources,
      allocatable: resources,
      phase: "Running",
      conditions: [
        condition("Ready", "True", "KubeletReady"),
        condition("MemoryPressure", "False", "KubeletHasSufficientMemory"),
        condition("DiskPressure", "False", "KubeletHasNoDiskPressure"),
        condition("PIDPressure", "False", "KubeletHasSufficientPID"),
      ],
      nodeInfo: {
        architecture: labels["kubernetes.io/arch"],
        operatingSystem: labels["kubernetes.io/os"],
        kubeletVersion,
        containerRuntimeVersion: "kwok",
      },
    },
  };
}
