import { API_PORT } from "../../contract/names.ts";
import type { PublishedPort } from "../../contract/ports.ts";
import type { Members } from "../../parts/cluster/members.ts";
import type { Publisher } from "./publishers.ts";

/** All of a cluster's host ports, sorted. One that the engine picks anew at each start is absent while stopped. */
export function publishedPorts({ containers }: Members, publishers: readonly Publisher[]): PublishedPort[] {
  const fixed = containers.flatMap(({ name, role, container }) =>
    container.ports.flatMap(({ hostAddress, hostPort, protocol, containerPort }): PublishedPort[] => {
      const origin = containerPort === API_PORT && role !== "worker" ? "api" : "config";
      const address = hostAddress || "0.0.0.0";
      return hostPort ? [{ address, hostPort, protocol, node: name, nodePort: containerPort, origin }] : [];
    }),
  );
  const added = publishers.map(({ port }): PublishedPort => ({ ...port, origin: "added" }));
  return [...fixed, ...added].sort((a, b) => a.hostPort - b.hostPort || a.protocol.localeCompare(b.protocol));
}
