import type { ClusterStatus, Limits, NodeStatus } from "@kindred/core";
import { formatChecks } from "./checks.ts";
import { portTable } from "./ports.ts";
import { formatTable } from "./table.ts";

const STATES: Readonly<Record<NodeStatus["state"], string>> = {
  ready: "Ready",
  "not-ready": "NotReady",
  running: "Running",
  unresponsive: "Hung",
  paused: "Paused",
  stopped: "Stopped",
};

export function formatStatus(
  { name, provider, ok, nodes, checks, ports, endpoints }: ClusterStatus,
  width: number,
): string {
  const rows = nodes.map(({ name, state, ipv4, ipv6, usage, limits }) => [
    name,
    STATES[state],
    ipv4 ?? ipv6 ?? "-",
    outOf(usage?.cpus.toFixed(2), limits?.cpus?.toString()),
    outOf(formatMemory(usage), formatMemory(limits)),
  ]);
  const sections = [
    `Cluster "${name}" on ${provider} ${ok ? "is healthy" : "needs attention"}`,
    formatTable([["NODE", "STATE", "ADDRESS", "CPU", "MEMORY"], ...rows]),
    formatChecks(checks, width),
    ports.length > 0 ? formatTable(portTable(ports)) : "",
    formatTable(endpoints.map(({ name, url }) => [`${name}:`, url])),
  ];
  return sections.filter(Boolean).join("\n\n");
}

export function formatMemory({ memoryBytes }: Limits = {}): string | undefined {
  if (memoryBytes === undefined) return undefined;
  return memoryBytes < 2 ** 30
    ? `${Math.round(memoryBytes / 2 ** 20)}Mi`
    : `${Number((memoryBytes / 2 ** 30).toFixed(1))}Gi`;
}

function outOf(used = "-", limit?: string): string {
  return limit === undefined ? used : `${used}/${limit}`;
}
