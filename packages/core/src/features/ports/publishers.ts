// Engines fix a container's published ports at its creation. So each added port is a router of its own.
import { createHash } from "node:crypto";
import { isIPv6 } from "node:net";
import type { Cancel } from "../../base/cancel.ts";
import { KindredError } from "../../base/errors.ts";
import type { Node } from "../../contract/cluster.ts";
import type { Config } from "../../contract/config.ts";
import { OWNER_LABEL } from "../../contract/names.ts";
import type { PublishedPort } from "../../contract/ports.ts";
import type { ContainerSummary, Labels, Provider } from "../../contract/provider/index.ts";
import { type Note, prunedContainers } from "../../kernel/cluster/notes.ts";
import { isSetAside } from "../../kernel/cluster/set-aside.ts";
import { startContainer } from "../../kernel/node/start.ts";
import { forwardingRuleset } from "../../kernel/router/forwarding.ts";
import { loadRuleset, routerSpec } from "../../kernel/router/ruleset.ts";
import { createContainer, type Placement } from "../../kernel/provision/placement.ts";

/** `ADDRESS/HOST_PORT/PROTOCOL/NODE/NODE_PORT`. Another format would take another label. */
const PORT_LABEL = "io.kindred.port.v1";

export type AddedPort = Omit<PublishedPort, "origin" | "service">;

export interface Publisher {
  readonly port: AddedPort;
  readonly container: ContainerSummary;
}

export interface Owner extends Cancel {
  readonly provider: Provider;
  readonly cluster: { readonly name: string };
}

export async function listPublishers({ provider, cluster, signal }: Owner): Promise<Publisher[]> {
  const containers = await provider.containers.list(
    { [OWNER_LABEL]: cluster.name, [PORT_LABEL]: "" },
    { signal },
  );
  return containers.flatMap((container) => {
    const port = portOf(container.labels);
    return port && !isSetAside(container) ? { port, container } : [];
  });
}

/** The added ports whose publishers a prune has removed. `start` opens them again. */
export async function listPrunedPorts(owner: Owner): Promise<{ port: AddedPort; note: Note }[]> {
  return (await prunedContainers(owner.provider, owner.cluster.name, owner)).flatMap((note) => {
    const port = portOf(note.labels);
    return port ? { port, note } : [];
  });
}

/** Every added port, whether its publisher runs, is stopped or was pruned. */
export async function listAddedPorts(owner: Owner): Promise<AddedPort[]> {
  const [publishers, pruned] = await Promise.all([listPublishers(owner), listPrunedPorts(owner)]);
  const gone = pruned.filter(({ note }) => !publishers.some(({ container }) => container.name === note.name));
  return [...publishers, ...gone].map(({ port }) => port);
}

/** The port that a publisher with these labels opens. */
export function portOf(labels: Labels): AddedPort | undefined {
  const label = labels[PORT_LABEL];
  if (label === undefined) return undefined;
  const [address = "", hostPort, protocol, node = "", nodePort] = label.split("/");
  return { address, hostPort: Number(hostPort), protocol, node, nodePort: Number(nodePort) } as AddedPort;
}

/** Creates it stopped. `image` is its node's, so there is nothing to pull. */
export async function createPublisher(
  placement: Placement & Owner,
  {
    port,
    image,
    config,
  }: { readonly port: AddedPort; readonly image: string; readonly config: Config | undefined },
): Promise<Publisher> {
  const { cluster, network, signal } = placement;
  const { address, hostPort, protocol, node, nodePort } = port;
  const hash = createHash("sha256").update(`${cluster.name}/${address}`).digest("hex").slice(0, 10);
  const spec = routerSpec({
    name: `kindred-port-${hostPort}-${protocol}-${hash}`,
    image,
    labels: {
      [OWNER_LABEL]: cluster.name,
      [PORT_LABEL]: [address, hostPort, protocol, node, nodePort].join("/"),
    },
    network: { name: network.name },
    ports: [{ hostAddress: address, hostPort, protocol, containerPort: nodePort }],
    sysctls: isIPv6(address) ? { "net.ipv6.conf.all.forwarding": "1" } : {},
    restart: config?.extensions.restartPolicy ?? "once",
  });
  const id = await createContainer(placement, spec, { signal });
  return { port, container: { id, name: spec.name, labels: spec.labels ?? {}, running: false } };
}

/** Starts it, and points it at its node's address, which may have changed since it last ran. */
export async function startPublisher(
  { provider, signal }: Owner,
  { port, container }: Publisher,
  node: Node,
): Promise<void> {
  const family = isIPv6(port.address) ? "ipv6" : "ipv4";
  const address = node.network[family];
  if (address === undefined) {
    throw new KindredError("NO_NODE_ADDRESS", `node "${node.name}" has no IPv${family.slice(-1)} address`, {
      remedy: "Listen on an address of the other IP family.",
    });
  }
  await startContainer(provider, { container, network: node.network }, { signal });
  const ruleset = forwardingRuleset(address, [{ port: port.nodePort, protocol: port.protocol }]);
  await loadRuleset(provider, { id: container.id, name: container.name }, { ruleset, signal });
}

export { describePort } from "../../kernel/host/port-forwarding.ts";
