// Added ports follow their cluster through stops, starts, prunes and snapshots, and go with their node.
import { isDeepStrictEqual } from "node:util";
import { KindredError, messageOf } from "../../base/errors.ts";
import type { ExtraPortMapping } from "../../contract/config.ts";
import { CALL_LABEL } from "../../contract/names.ts";
import type { AddedPort } from "../../contract/ports.ts";
import { listContainers } from "../../kernel/cluster/members.ts";
import { noteContainer } from "../../kernel/cluster/notes.ts";
import { recordIfReadable } from "../../kernel/cluster/record.ts";
import type { Hooks, Run } from "../../kernel/context/context.ts";
import { describePort, forwardsPorts, whenClosed } from "../../kernel/host/port-forwarding.ts";
import { inspectContainer } from "../../kernel/node/handle.ts";
import { remakeHelper } from "../../kernel/remake/cluster.ts";
import {
  createPublisher,
  listAddedPorts,
  listPublishers,
  portOf,
  type Publisher,
  removePublisher,
  startPublisher,
} from "./publishers.ts";

const STARTS_AT_ONCE = 4;

export const portHooks: Hooks = {
  helpers: listPublishers,

  /** If a port cannot be opened, it opens the rest and then rejects. */
  async startEnding(run, nodes) {
    const reopen = async (publisher: Publisher, context: typeof run): Promise<KindredError | undefined> => {
      const node = nodes.find(({ name }) => name === publisher.port.node);
      try {
        if (node) await startPublisher(context, publisher, node);
        return undefined;
      } catch (cause) {
        context.signal.throwIfAborted();
        return notOpened(run.cluster.name, publisher.port, cause);
      }
    };
    const failures = await run.map(await listPublishers(run), reopen, { limit: STARTS_AT_ONCE });
    const failure = failures.find(Boolean);
    if (failure) throw failure;
  },

  async nodeRemoved(run, name) {
    for (const added of await listAddedPorts(run))
      if (added.port.node === name) await removePublisher(run, added);
  },

  async closePort(run, port) {
    const publisher = (await listPublishers(run)).find((each) => isDeepStrictEqual(each.port, port));
    if (!publisher) return;
    run.onUndo((run) => openAgain(run, port));
    await removePublisher(run, publisher);
    if (forwardsPorts(await run.provider.info(run))) await whenClosed(port, run);
  },

  async helperPruned(run, note) {
    const port = portOf(note.labels);
    if (!port) return;
    const nodes = await listContainers(run.provider, run.cluster.name, run);
    if (!nodes.some(({ name }) => name === port.node)) return;
    const config = (await recordIfReadable(nodes, run))?.config;
    await remakeHelper(run, note, async (placement) => {
      const { container } = await createPublisher(run, port, { image: note.image, config, placement });
      return { container: await inspectContainer(run.provider, container.id, run) };
    });
  },

  save: async (run) => ({ ports: (await listAddedPorts(run)).map(({ port }) => port) }),

  async restore(run, { saved, nodes, record: { config }, placement }) {
    for (const port of saved.ports ?? []) {
      const node = nodes.find(({ name }) => name === port.node);
      if (node) await createPublisher(run, port, { image: node.image, config, placement });
    }
  },

  async describeConfig(context, config, names) {
    const ports = (await listAddedPorts(context))
      .map(({ port }) => port)
      .sort((a, b) => a.hostPort - b.hostPort || a.protocol.localeCompare(b.protocol));
    const nodes = config.cluster.nodes.map((node, index) => {
      const added = ports.filter((port) => port.node === names[index]).map(asMapping);
      return { ...node, extraPortMappings: [...node.extraPortMappings, ...added] };
    });
    return { ...config, cluster: { ...config.cluster, nodes } };
  },
};

/** Puts back a port that an update has closed. */
async function openAgain(run: Run, port: AddedPort): Promise<void> {
  const { provider, cluster } = run;
  const node = (await listContainers(provider, cluster.name, run)).find(({ name }) => name === port.node);
  const network = node && (await provider.networks.inspect(node.network.name, run));
  if (!node || !network) throw new KindredError("NOT_FOUND", `node "${port.node}" no longer exists`);
  const config = (await recordIfReadable([node], run))?.config;
  // With the label of its node's call, no clearing up after this call takes it.
  const placement = {
    engine: await provider.info(run),
    network,
    callId: node.container.labels[CALL_LABEL] ?? "",
  };
  const publisher =
    (await listPublishers(run)).find((each) => isDeepStrictEqual(each.port, port)) ??
    (await createPublisher(run, port, { image: node.image, config, placement }));
  await startPublisher(run, publisher, node);
  await noteContainer(provider, cluster.name, await inspectContainer(provider, publisher.container.id, run));
}

function asMapping({ nodePort, hostPort, address, protocol }: AddedPort): ExtraPortMapping {
  return {
    containerPort: nodePort,
    hostPort,
    listenAddress: address,
    protocol: protocol === "udp" ? "UDP" : "TCP",
  };
}

function notOpened(cluster: string, port: AddedPort, cause: unknown): KindredError {
  const code = (cause as Partial<KindredError>).code ?? "ENGINE_ERROR";
  const remedy =
    `Once it is free, run \`kindred start cluster --name ${cluster}\`. ` +
    `To do without it, run \`kindred delete port ${port.hostPort}/${port.protocol} --name ${cluster}\`.`;
  return new KindredError(code, `port ${describePort(port)} could not be opened: ${messageOf(cause)}`, {
    remedy,
    cause,
  });
}
