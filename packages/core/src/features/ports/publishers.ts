// Engines fix a container's published ports at its creation. So each added port is a router of its own.
import { createHash } from "node:crypto";
import { isIPv6 } from "node:net";
import { KindredError } from "../../base/errors.ts";
import type { Node } from "../../contract/cluster.ts";
import type { Config } from "../../contract/config.ts";
import { OWNER_LABEL } from "../../contract/names.ts";
import type { AddedPort } from "../../contract/ports.ts";
import type { ContainerSummary, Labels } from "../../contract/provider/index.ts";
import { type Note, prunedContainers } from "../../kernel/cluster/notes.ts";
import { isSetAside } from "../../kernel/cluster/set-aside.ts";
import type { Context, Run } from "../../kernel/context/context.ts";
import { startContainer } from "../../kernel/node/start.ts";
import { createContainer, type Placement } from "../../kernel/provision/containers.ts";
import { discardNote, removeContainers } from "../../kernel/provision/teardown.ts";
import { forwardingRuleset, loadRuleset, routerSpec } from "../../kernel/router/ruleset.ts";

/** `ADDRESS/HOST_PORT/PROTOCOL/NODE/NODE_PORT`. Another format would take another label. */
const PORT_LABEL = "io.kindred.port.v1";

/** The container that opens an added port. */
export interface Publisher {
  readonly port: AddedPort;
  readonly container: ContainerSummary;
}

/** A publisher that a prune has removed. A start makes it again. */
interface PrunedPublisher {
  readonly port: AddedPort;
  readonly note: Note;
}

export async function listPublishers({ provider, cluster, signal }: Context): Promise<Publisher[]> {
  const containers = await provider.containers.list(
    { [OWNER_LABEL]: cluster.name, [PORT_LABEL]: "" },
    { signal },
  );
  return containers.flatMap((container) => {
    const port = portOf(container.labels);
    return port && !isSetAside(container) ? { port, container } : [];
  });
}

/** Every added port, whether its publisher runs, is stopped or was pruned. */
export async function listAddedPorts(context: Context): Promise<(Publisher | PrunedPublisher)[]> {
  const [publishers, notes] = await Promise.all([
    listPublishers(context),
    prunedContainers(context.provider, context.cluster.name, context),
  ]);
  const pruned = notes.flatMap((note) => {
    const port = portOf(note.labels);
    return port && !publishers.some(({ container }) => container.name === note.name) ? { port, note } : [];
  });
  return [...publishers, ...pruned];
}

export function removePublisher(context: Context, publisher: Publisher | PrunedPublisher): Promise<void> {
  return "note" in publisher
    ? discardNote(context.provider, publisher.note, context)
    : removeContainers(context.provider, [publisher.container], context);
}

/** The port that a publisher with these labels opens. */
export function portOf(labels: Labels): AddedPort | undefined {
  const label = labels[PORT_LABEL];
  if (label === undefined) return undefined;
  const [address = "", hostPort, protocol, node = "", nodePort] = label.split("/");
  return { address, hostPort: Number(hostPort), protocol, node, nodePort: Number(nodePort) } as AddedPort;
}

/** Creates a publisher, stopped. `image` is its node's, so there is nothing to pull. */
export async function createPublisher(
  run: Run,
  port: AddedPort,
  {
    image,
    config,
    placement,
  }: { readonly image: string; readonly config: Config | undefined; readonly placement: Placement },
): Promise<Publisher> {
  const { cluster } = run;
  const { address, hostPort, protocol, node, nodePort } = port;
  const hash = createHash("sha256").update(`${cluster.name}/${address}`).digest("hex").slice(0, 10);
  const spec = routerSpec({
    name: `kindred-port-${hostPort}-${protocol}-${hash}`,
    image,
    labels: {
      [OWNER_LABEL]: cluster.name,
      [PORT_LABEL]: [address, hostPort, protocol, node, nodePort].join("/"),
    },
    network: { name: placement.network.name },
    ports: [{ hostAddress: address, hostPort, protocol, containerPort: nodePort }],
    sysctls: isIPv6(address) ? { "net.ipv6.conf.all.forwarding": "1" } : {},
    restart: config?.extensions.restartPolicy ?? "once",
  });
  const id = await createContainer(run, spec, placement);
  return { port, container: { id, name: spec.name, labels: spec.labels ?? {}, running: false } };
}

/** Starts a publisher, and points it at its node's address, which may have changed since it last ran. */
export async function startPublisher(
  { provider, signal }: Context,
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
