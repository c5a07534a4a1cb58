import { isDeepStrictEqual } from "node:util";
import { hasCode, KindredError } from "../../base/errors.ts";
import type { CallOptions } from "../../base/events.ts";
import { addressAt, parseAddress } from "../../base/ip.ts";
import { StepResult } from "../../base/steps/result.ts";
import type { Step } from "../../base/steps/runner.ts";
import { quote } from "../../base/wording.ts";
import type { ClusterAccess } from "../../contract/cluster.ts";
import type { AddPortOptions, PublishedPort } from "../../contract/ports.ts";
import type { EngineInfo } from "../../contract/provider/index.ts";
import type { Scope } from "../../kernel/context/context.ts";
import type { Call } from "../../kernel/run/call.ts";
import { runPlan } from "../../kernel/run/plan.ts";
import { confirmPorts } from "../../kernel/provision/confirm-ports.ts";
import { listOpenings } from "./list.ts";
import {
  type AddedPort,
  createPublisher,
  describePort,
  listPrunedPorts,
  type Publisher,
  startPublisher,
} from "./publishers.ts";
import { removeCreated } from "../../kernel/provision/placement.ts";
import { discardNote, removeContainers } from "../../kernel/provision/teardown.ts";
import { clusterNotFound } from "../../kernel/cluster/discovery.ts";
import { findMembers, listContainers, requireMember } from "../../kernel/cluster/members.ts";
import { noteContainer, prunedContainers } from "../../kernel/cluster/notes.ts";
import { readRecord } from "../../kernel/cluster/record.ts";
import { requireRunning } from "../../kernel/cluster/requirements.ts";
import { emitWarnings, throwFailures } from "../../kernel/host/check.ts";
import { forwardsPorts, whenClosed } from "../../kernel/host/port-forwarding.ts";
import { checkPort } from "../../kernel/host/ports.ts";
import { inspectContainer } from "../../kernel/node/handle.ts";

type Selection = Pick<AddPortOptions, "hostPort" | "protocol" | "address">;

export async function listPorts(cluster: ClusterAccess, { signal }: CallOptions): Promise<PublishedPort[]> {
  const provider = await cluster.provider({ signal });
  const members = await findMembers(provider, cluster.name, { signal });
  return (await listOpenings({ provider, cluster, signal }, members)).map(({ port }) => port);
}

export async function addPort(
  cluster: ClusterAccess,
  scope: Scope,
  options: AddPortOptions,
): Promise<PublishedPort> {
  const { hostPort, protocol = "tcp", address } = readSelection(options);
  const nodePort = checkNumber(options.nodePort);
  const added = new StepResult<AddedPort>();
  await runPlan({ command: "create port", scope, cluster, options }, async (call) => {
    const { provider } = call;
    const members = await findMembers(provider, cluster.name, call);
    const name = options.node ?? members.controlPlanes[0]?.name ?? "";
    const node = await requireMember(cluster.name, members, { ...call, name });
    requireRunning(cluster.name, [node]);
    const [record, engine, network, openings] = await Promise.all([
      readRecord(node, call),
      provider.info(call),
      provider.networks.inspect(node.network.name, call),
      listOpenings(call, members),
    ]);
    if (!network) throw new KindredError("NOT_FOUND", `network "${node.network.name}" no longer exists`);
    const config = record?.config;
    const loopback = config?.cluster.networking.ipFamily === "ipv6" ? "::1" : "127.0.0.1";
    const port = (added.value = {
      address: address ?? loopback,
      hostPort,
      protocol,
      node: node.name,
      nodePort,
    });
    const isThis = (other: PublishedPort): boolean => isDeepStrictEqual(other, { ...port, origin: "added" });
    const existing = openings.find((opening) => isThis(opening.port));
    if (!existing) await checkFree(call, port, { engine, own: openings.map((opening) => opening.port) });

    const publish: Step = {
      id: "publish",
      title: `Publishing ${describePort(port)}`,
      async run({ signal, onRollback }) {
        onRollback(() => removeCreated(call));
        const placement = { ...call, engine, network, signal };
        let publisher: Publisher;
        try {
          publisher = existing ?? (await createPublisher(placement, { port, image: node.image, config }));
          await startPublisher(placement, publisher, node);
        } catch (cause) {
          if (!hasCode(cause, "PORT_IN_USE")) throw cause;
          const remedy = `Stop the program or cluster that holds port ${hostPort}, or choose another.`;
          throw new KindredError("PORT_IN_USE", `${describePort(port)} is already in use`, { remedy, cause });
        }
        await confirmPorts(placement, isThis);
        await call.markWhole();
        const container = await inspectContainer(provider, publisher.container.id, { signal });
        await noteContainer(provider, cluster.name, container);
      },
    };
    return { steps: [publish], mustKeepRunning: () => [node] };
  });
  return { ...added.value, origin: "added" };
}

export async function removePort(
  cluster: ClusterAccess,
  scope: Scope,
  options: CallOptions & Selection,
): Promise<PublishedPort[]> {
  const { hostPort, protocol, address } = readSelection(options);
  const matches = (port: AddedPort): boolean =>
    port.hostPort === hostPort &&
    port.protocol === (protocol ?? port.protocol) &&
    port.address === (address ?? port.address);
  const removed: PublishedPort[] = [];
  await runPlan({ command: "delete port", scope, cluster, options }, async (call) => {
    const containers = await listContainers(call.provider, cluster.name, call);
    if (containers.length === 0 && (await prunedContainers(call.provider, cluster.name, call)).length === 0)
      throw await clusterNotFound(call.provider, cluster.name, call);
    const openings = (await listOpenings(call, { containers })).filter(({ port }) => matches(port));
    const publishers = openings.filter(({ port }) => port.origin === "added");
    const pruned = (await listPrunedPorts(call)).filter(
      ({ port, note }) => matches(port) && !publishers.some(({ container }) => container.name === note.name),
    );
    const fixed = publishers.length + pruned.length === 0 ? openings[0]?.port : undefined;
    if (fixed?.service) {
      throw new KindredError("PORT_FIXED", `${describePort(fixed)} belongs to Service ${fixed.service}`, {
        remedy: "Delete the Service, or give it another host port with the annotation kindred/host-ports.",
      });
    }
    if (fixed) {
      throw new KindredError(
        "PORT_FIXED",
        `${describePort(fixed)} came with node "${fixed.node}", and an engine cannot take a port from a container`,
        {
          remedy:
            "Create the cluster without it. A port from `kindred create port` can be deleted at any time.",
        },
      );
    }
    const steps = publishers.map(({ port, container }): Step => ({
      id: container.name,
      async run(context) {
        await removeContainers(call.provider, [container], context);
        removed.push(port);
        if (container.running && forwardsPorts(await call.provider.info(context)))
          await whenClosed(port, context);
      },
    }));
    for (const { port, note } of pruned) {
      const run: Step["run"] = async (context) => {
        await discardNote(call.provider, note, context);
        removed.push({ ...port, origin: "added" });
      };
      steps.push({ id: note.name, run });
    }
    return { steps, oneAtATime: true };
  });
  return removed;
}

async function checkFree(
  { cluster, emit }: Call,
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
