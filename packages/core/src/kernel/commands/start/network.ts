// Gets stopped nodes their network again, and the addresses that they had on it.
import { X509Certificate } from "node:crypto";
import type { Cancel } from "../../../base/cancel.ts";
import { ignoring, KindredError } from "../../../base/errors.ts";
import { addressAt, parseAddress, rangeOf } from "../../../base/ip.ts";
import type { Members } from "../../cluster/members.ts";
import { noteOf } from "../../cluster/notes.ts";
import type { Context, Run } from "../../context/context.ts";
import { reservedAddresses } from "../../network/fixed-address.ts";
import { inspectContainer, type NodeHandle } from "../../node/handle.ts";
import { reattach } from "../../node/start.ts";
import { stopNodes } from "../../power/stop-nodes.ts";
import { remakePrunedNetwork } from "../../remake/cluster.ts";

const ETCD_CERTIFICATE = "/etc/kubernetes/pki/etcd/peer.crt";

/** Makes the cluster's network again if it was pruned, and puts back those of `starting` that were taken off it. */
export async function mendNetwork(
  run: Run,
  members: Members,
  starting: readonly NodeHandle[],
): Promise<void> {
  // A node that has no fixed address, and is on no network, does not know which one was its own.
  const attached = members.nodes.find(({ container }) => container.networks.length > 0);
  const note = noteOf(run.cluster.name, (attached ?? members.controlPlane).container);
  await remakePrunedNetwork(run, note);

  const network = { name: note.network };
  // Users may attach nodes to further networks, so without a fixed address only the lack of any is sure.
  const cutOff = starting.filter(({ container: { networks, labels } }) =>
    reservedAddresses(labels) ? !networks.some(({ name }) => name === network.name) : networks.length === 0,
  );
  if (cutOff.length === 0 || !run.provider.containers.reattach) return;
  // A node's routes and its resolver's rules went with its interface, and only a boot sets them up.
  await stopNodes(run, cutOff, { isWholeCluster: false });
  for (const { name, container } of cutOff) {
    run.emit({ type: "info", message: `Node "${name}" is put back on network "${network.name}".` });
    await reattach(run.provider, { container, network }, run);
  }
}

/** Whether the cluster would break if the engine handed out its addresses differently. */
export function dependsOnStartOrder({ controlPlanes }: Members): boolean {
  return (
    controlPlanes.length > 1 && !controlPlanes.every(({ container }) => reservedAddresses(container.labels))
  );
}

/** An engine that hands out the lowest free address repeats itself if the containers start as before. */
export async function startInFormerOrder(
  { provider, signal }: Context,
  { nodes, balancer }: Members,
  start: (node: NodeHandle) => Promise<void>,
): Promise<void> {
  const former = await Promise.all(
    nodes.map(async (node) => ({ node, address: await formerAddress(node, { signal }) })),
  );
  former.sort((a, b) => numberOf(a.address) - numberOf(b.address));

  // The balancer keeps no note of its address, but holds no state, so it can try each place in the order.
  let unplaced = balancer?.running ? undefined : balancer;
  for (const { node, address } of former) {
    if (unplaced && !node.running) {
      await start(unplaced);
      const { id, networks } = await inspectContainer(provider, unplaced.container.id, { signal });
      if (networks.some(({ ipv4 }) => ipv4 && numberOf(ipv4) < numberOf(address))) unplaced = undefined;
      else await provider.containers.stop(id, { signal, graceSeconds: 0 });
    }
    await start(node);
  }
}

async function formerAddress(node: NodeHandle, options: Cancel): Promise<string> {
  const original = (await etcdAddresses(node, options)).find(
    (address) => parseAddress(address)?.family === 4,
  );
  const address =
    original ?? (await node.readFile("/kind/old-ipv4", options).catch(ignoring("NOT_FOUND", "NOT_RUNNING")));
  return String(address).trim();
}

function numberOf(address: string): number {
  return Number(parseAddress(address)?.first ?? 2 ** 32);
}

/** A lone control plane adapts to a new address, but etcd members find and trust each other by theirs. */
export async function checkAddresses(
  { cluster, signal, emit }: Context,
  { controlPlanes }: Members,
): Promise<void> {
  const moves: string[] = [];
  for (const node of controlPlanes) {
    const known = await etcdAddresses(node, { signal });
    const { ipv4, ipv6 } = node.network;
    const current = [ipv4, ipv6].flatMap((address) => (address ? addressAt(rangeOf(address)) : []));
    if (known.length === 0 || known.some((address) => current.includes(address))) continue;
    moves.push(`${node.name} was ${known.join(", ")} and is now ${ipv4 ?? ipv6 ?? "without one"}`);
  }
  if (moves.length === 0) return;
  const message = `control planes of cluster "${cluster.name}" came back with other addresses than etcd knows them by: ${moves.join("; ")}`;
  const remedy =
    "This cluster has no fixed addresses. Stop it, stop the containers that took those addresses, and start " +
    "it again. A cluster that kindred creates while its network is unused keeps its addresses.";
  if (moves.length * 2 >= controlPlanes.length)
    throw new KindredError("ADDRESSES_MOVED", message, { remedy });
  emit({ type: "warning", message: `Some ${message}`, remedy });
}

/** The addresses that the node's etcd member was set up with. */
async function etcdAddresses(node: NodeHandle, options: Cancel): Promise<string[]> {
  if (node.role !== "control-plane") return [];
  const certificate = await node
    .readFile(ETCD_CERTIFICATE, options)
    .catch(ignoring("NOT_FOUND", "NOT_RUNNING"));
  const names = certificate ? (new X509Certificate(certificate).subjectAltName ?? "") : "";
  return [...names.matchAll(/IP Address:([^,\s]+)/g)]
    .map(([, address = ""]) => addressAt(rangeOf(address)))
    .filter((address) => !["127.0.0.1", "::1"].includes(address));
}
