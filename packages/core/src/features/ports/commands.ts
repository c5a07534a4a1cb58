// `get ports`, `create port` and `delete port`.
import { isDeepStrictEqual } from "node:util";
import { hasCode, KindredError } from "../../base/errors.ts";
import type { CallOptions } from "../../base/events.ts";
import { addressAt, parseAddress } from "../../base/ip.ts";
import { quote } from "../../base/wording.ts";
import type { ClusterAccess } from "../../contract/cluster.ts";
import type { AddedPort, PublishedPort } from "../../contract/ports.ts";
import type { EngineInfo } from "../../contract/provider/index.ts";
import { requireNodes } from "../../kernel/cluster/api-only.ts";
import { findContainers, findMembers, requireMember, requireRunning } from "../../kernel/cluster/members.ts";
import { noteContainer } from "../../kernel/cluster/notes.ts";
import { readRecord } from "../../kernel/cluster/record.ts";
import { type Context, contextOf, type Scope } from "../../kernel/context/context.ts";
import { emitWarnings, throwFailures } from "../../kernel/host/checks.ts";
import { describePort, forwardsPorts, whenClosed } from "../../kernel/host/port-forwarding.ts";
import { checkPort } from "../../kernel/host/ports.ts";
import { inspectContainer } from "../../kernel/node/handle.ts";
import { confirmChosenPorts } from "../../kernel/provision/confirm-ports.ts";
import { listOpenings } from "../../kernel/provision/openings.ts";
import { removeCreated } from "../../kernel/provision/containers.ts";
import { runOperation } from "../../kernel/run/operation.ts";
import {
  createPublisher,
  listAddedPorts,
  type Publisher,
  removePublisher,
  startPublisher,
} from "./publishers.ts";
import type { AddPortOptions } from "./types.ts";

type Selection = Pick<AddPortOptions, "hostPort" | "protocol" | "address">;

export async function listPorts(
  cluster: ClusterAccess,
  scope: Scope,
  options: CallOptions,
): Promise<PublishedPort[]> {
  const context = await contextOf(cluster, scope, options);
  const members = await findMembers(context.provider, cluster.name, context);
  return (await listOpenings(context, members)).map(({ port }) => port);
}

export async function addPort(
  cluster: ClusterAccess,
  scope: Scope,
  options: AddPortOptions,
): Promise<PublishedPort> {
  const { hostPort, protocol = "tcp", address } = readSelection(options);
  const nodePort = checkNumber(options.nodePort);
  return runOperation({ command: "create port", scope, cluster, options }, async (run) => {
    const { provider } = run;
    const members = await findMembers(provider, cluster.name, run);
    const name = options.node ?? members.controlPlanes[0]?.name ?? "";
    const node = await requireMember(cluster.name, members, { signal: run.signal, name });
    requireRunning(cluster.name, [node]);
    const [record, engine, network, openings] = await Promise.all([
      readRecord(node, run),
      provider.info(run),
      provider.networks.inspect(node.network.name, run),
      listOpenings(run, members),
    ]);
    requireNodes(record, "create port");
    if (!network) throw new KindredError("NOT_FOUND", `network "${node.network.name}" no longer exists`);
    const config = record?.config;
    const loopback = config?.cluster.networking.ipFamily === "ipv6" ? "::1" : "127.0.0.1";
    const port = { address: address ?? loopback, hostPort, protocol, node: node.name, nodePort };
    const published: PublishedPort = { ...port, origin: "added" };
    const isThis = (other: PublishedPort): boolean => isDeepStrictEqual(other, published);
    const existing = openings.find((opening) => isThis(opening.port));
    if (!existing) await checkFree(run, port, { engine, own: openings.map((opening) => opening.port) });

    run.watch([node]);
    await run.step(`Publishing ${describePort(port)}`, async (run) => {
      run.onUndo(removeCreated);
      let publisher: Publisher;
      try {
        publisher =
          existing ??
          (await createPublisher(run, port, { image: node.image, config, placement: { engine, network } }));
        await startPublisher(run, publisher, node);
      } catch (cause) {
        if (!hasCode(cause, "PORT_IN_USE")) throw cause;
        const remedy = `Stop the program or cluster that holds port ${hostPort}, or choose another.`;
        throw new KindredError("PORT_IN_USE", `${describePort(port)} is already in use`, { remedy, cause });
      }
      await confirmChosenPorts(run, isThis);
      await run.markComplete();
      await noteContainer(
        provider,
        cluster.name,
        await inspectContainer(provider, publisher.container.id, run),
      );
    });
    return published;
  });
}

export async function removePort(
  cluster: ClusterAccess,
  scope: Scope,
  options: CallOptions & Selection,
): Promise<PublishedPort[]> {
  const { hostPort, protocol, address } = readSelection(options);
  const matches = ({ port }: { readonly port: AddedPort }): boolean =>
    port.hostPort === hostPort &&
    port.protocol === (protocol ?? port.protocol) &&
    port.address === (address ?? port.address);
  return runOperation({ command: "delete port", scope, cluster, options }, async (run) => {
    const containers = await findContainers(run.provider, cluster.name, run);
    const publishers = (await listAddedPorts(run)).filter(matches);
    const fixed = publishers.length === 0 && (await listOpenings(run, { containers })).find(matches);
    if (fixed) throw cannotDelete(fixed.port);
    for (const publisher of publishers) {
      await removePublisher(run, publisher);
      const wasOpen = "container" in publisher && publisher.container.running;
      if (wasOpen && forwardsPorts(await run.provider.info(run))) await whenClosed(publisher.port, run);
    }
    return publishers.map(({ port }) => ({ ...port, origin: "added" }));
  });
}

function cannotDelete(port: PublishedPort): KindredError {
  if (port.service) {
    return new KindredError("PORT_FIXED", `${describePort(port)} belongs to Service ${port.service}`, {
      remedy: "Delete the Service, or give it another host port with the annotation kindred/host-ports.",
    });
  }
  const message = `${describePort(port)} came with node "${port.node}", and an engine cannot take a port from a container`;
  return new KindredError("PORT_FIXED", message, {
    remedy:
      "Take it out of the config, and run `kindred update cluster --config FILE`, which restarts that node.",
  });
}

async function checkFree(
  { cluster, emit }: Context,
  port: AddedPort,
  { engine, own }: { readonly engine: EngineInfo; readonly own: readonly PublishedPort[] },
): Promise<void> {
  const { address, hostPort, protocol } = port;
  const meets = (other: string): boolean =>
    other === address ||
    [other, address].includes(address.includes(":") && other.includes(":") ? "::" : "0.0.0.0");
  const rival = own.find(
    (other) => other.hostPort === hostPort && other.protocol === protocol && meets(other.address),
  );
  if (rival) {
    const target = rival.service ? `Service ${rival.service}` : `node "${rival.node}"`;
    const deletion = `, or first run \`kindred delete port ${hostPort}/${protocol} --name ${cluster.name}\``;
    throw new KindredError(
      "PORT_IN_USE",
      `${describePort(rival)} already leads to port ${rival.nodePort} of ${target}`,
      { remedy: `Choose another host port${rival.origin === "added" ? deletion : ""}.` },
    );
  }
  const setting = "the host port";
  const problem = await checkPort(
    { address, port: hostPort, protocol: protocol === "udp" ? "UDP" : "TCP", setting },
    engine,
  );
  if (!problem) return;
  throwFailures("PORT_IN_USE", [problem]);
  emitWarnings([problem], emit);
}

function readSelection({ hostPort, protocol, address }: Selection): Selection {
  if (protocol !== undefined && !["tcp", "udp"].includes(protocol))
    throw new KindredError("INVALID_ARGUMENT", `a port's protocol is tcp or udp, not ${quote(protocol)}`);
  const parsed =
    address === undefined ? undefined : parseAddress(address === "localhost" ? "127.0.0.1" : address);
  if (address !== undefined && !parsed) {
    throw new KindredError("INVALID_ARGUMENT", `${quote(address)} is not an IP address`, {
      remedy: "Give one of this machine's, or 0.0.0.0 for all of them.",
    });
  }
  return { hostPort: checkNumber(hostPort), protocol, address: parsed && addressAt(parsed) };
}

function checkNumber(port: number): number {
  if (Number.isInteger(port) && port >= 1 && port <= 65_535) return port;
  throw new KindredError("INVALID_ARGUMENT", `a port is a number from 1 to 65535, not ${port}`);
}
