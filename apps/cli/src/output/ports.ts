import type { PublishedPort } from "@kindred/core";

export function hostSide({ address, hostPort, protocol }: PublishedPort): string {
  return `${address.includes(":") ? `[${address}]` : address}:${hostPort}/${protocol}`;
}

export function portTable(ports: readonly PublishedPort[]): string[][] {
  const rows = ports.map((port) => [
    hostSide(port),
    port.service ?? port.node,
    String(port.nodePort),
    port.origin,
  ]);
  return [["HOST PORT", "LEADS TO", "PORT", "FROM"], ...rows];
}
