// The host ports of a cluster, and the containers that open them.
import { API_PORT, OWNER_LABEL, SERVICE_LABEL } from "../../contract/names.ts";
import type { PublishedPort } from "../../contract/ports.ts";
import type { Container, ContainerSummary } from "../../contract/provider/index.ts";
import type { Members } from "../cluster/members.ts";
import { isSetAside } from "../cluster/set-aside.ts";
import type { Context, Helper } from "../context/context.ts";
import type { NodeHandle } from "../node/handle.ts";

/** A host port, and the container that publishes it. */
export interface Opening {
  readonly port: PublishedPort;
  readonly container: ContainerSummary;
  /** If the container is a node. */
  readonly node?: NodeHandle;
}

export async function listHelpers(context: Context): Promise<Helper[]> {
  return (await context.hooks((hooks) => hooks.helpers?.(context))).flat();
}

/** All of a cluster's host ports, sorted. One that the engine picks anew at each start is absent while stopped. */
export async function listOpenings(
  context: Context,
  { containers }: Pick<Members, "containers">,
): Promise<Opening[]> {
  const [helpers, balancers] = await context.all(listHelpers, listServiceContainers);
  const openings: Opening[] = [
    ...containers.flatMap((node) =>
      openingsOf(node.container, (port) => ({
        node: node.name,
        origin: port === API_PORT && node.role !== "worker" ? "api" : "config",
      })).map((opening) => ({ ...opening, node })),
    ),
    ...helpers.flatMap(({ port, container }): Opening[] =>
      port ? [{ port: { ...port, origin: "added" }, container }] : [],
    ),
    ...balancers.flatMap((container) =>
      openingsOf(container, () => ({
        node: "",
        service: container.labels[SERVICE_LABEL] ?? "",
        origin: "service",
      })),
    ),
  ];
  return openings.sort(
    ({ port: a }, { port: b }) => a.hostPort - b.hostPort || a.protocol.localeCompare(b.protocol),
  );
}

function openingsOf(
  container: Container,
  target: (containerPort: number) => Pick<PublishedPort, "node" | "service" | "origin">,
): Opening[] {
  return container.ports.flatMap(({ hostAddress, hostPort, protocol, containerPort }) => {
    if (!hostPort) return [];
    const address = hostAddress || "0.0.0.0";
    return {
      port: { address, hostPort, protocol, nodePort: containerPort, ...target(containerPort) },
      container,
    };
  });
}

async function listServiceContainers({ provider, cluster, signal }: Context): Promise<Container[]> {
  const listed = await provider.containers.list(
    { [OWNER_LABEL]: cluster.name, [SERVICE_LABEL]: "" },
    { signal },
  );
  const ids = listed.filter((each) => !isSetAside(each)).map(({ id }) => id);
  return ids.length === 0 ? [] : provider.containers.inspect(ids, { signal });
}
