import { X509Certificate } from "node:crypto";
import ipaddr from "ipaddr.js";
import type { Members } from "../cluster/members.ts";
import { ignoring, KindredError } from "../errors.ts";
import type { Emit } from "../library/events.ts";
import { reservedAddresses } from "../network/address-label.ts";
import type { NodeHandle } from "../node/handle.ts";
import type { Cancel } from "../provider/index.ts";

const ETCD_CERTIFICATE = "/etc/kubernetes/pki/etcd/peer.crt";

/** Whether the cluster would break if the engine handed out its addresses differently. */
export function dependsOnStartOrder({ controlPlanes }: Members): boolean {
  return (
    controlPlanes.length > 1 && !controlPlanes.every(({ container }) => reservedAddresses(container.labels))
  );
}

/** An engine that hands out the lowest free address repeats itself if the containers start as before. */
export async function inFormerOrder({ nodes, balancer }: Members, options: Cancel): Promise<NodeHandle[]> {
  const former = await Promise.all(
    nodes.map(async (node) => {
      const [original] = (await etcdAddresses(node, options)).filter((address) =>
        ipaddr.IPv4.isValid(address),
      );
      const address =
        original ?? (await node.readFile("/kind/old-ipv4", options).catch(ignoring("NOT_FOUND")));
      return { node, address: String(address).trim() };
    }),
  );
  return startOrder(former, balancer);
}

/** The balancer keeps no note of its address, so it takes the first gap among the nodes'. */
export function startOrder<T>(former: readonly { node: T; address: string }[], balancer: T | undefined): T[] {
  const numbered = former
    .map(({ node, address }) => ({ node, number: numberOf(address) }))
    .sort((a, b) => a.number - b.number);
  const order = numbered.map(({ node }) => node);
  if (balancer === undefined) return order;
  const gap = numbered.findIndex(({ number }, index) => number > (numbered[index - 1]?.number ?? number) + 1);
  // With no gap it was first or last, and a network's first container gets the address that ends in 2.
  const end = (numbered[0]?.number ?? 0) % 256 === 2 ? order.length : 0;
  return order.toSpliced(gap < 0 ? end : gap, 0, balancer);
}

function numberOf(address: string): number {
  return ipaddr.IPv4.isValid(address)
    ? Buffer.from(ipaddr.parse(address).toByteArray()).readUInt32BE()
    : 2 ** 32;
}

/** A lone control plane adapts to a new address, but etcd members find and trust each other by theirs. */
export async function checkAddresses(
  cluster: string,
  { controlPlanes }: Members,
  options: Cancel & { readonly emit: Emit },
): Promise<void> {
  const moves: string[] = [];
  for (const node of controlPlanes) {
    const known = await etcdAddresses(node, options);
    const { ipv4, ipv6 } = node.network;
    const current = [ipv4, ipv6].flatMap((address) => (address ? ipaddr.parse(address).toString() : []));
    if (known.length === 0 || known.some((address) => current.includes(address))) continue;
    moves.push(`${node.name} was ${known.join(", ")} and is now ${ipv4 ?? ipv6 ?? "without one"}`);
  }
  if (moves.length === 0) return;
  const message = `control planes of cluster "${cluster}" came back with other addresses than etcd knows them by: ${moves.join("; ")}`;
  const remedy =
    "This cluster has no fixed addresses. Stop it, stop the containers that took those addresses, and start " +
    "it again. A cluster that kindred creates while its network is unused keeps its addresses.";
  if (moves.length * 2 >= controlPlanes.length)
    throw new KindredError("ADDRESSES_MOVED", message, { remedy });
  options.emit({ type: "warning", message: `Some ${message}`, remedy });
}

/** The addresses that the node's etcd member was set up with. */
async function etcdAddresses(node: NodeHandle, options: Cancel): Promise<string[]> {
  if (node.role !== "control-plane") return [];
  const certificate = await node.readFile(ETCD_CERTIFICATE, options).catch(ignoring("NOT_FOUND"));
  const names = certificate ? (new X509Certificate(certificate).subjectAltName ?? "") : "";
  return [...names.matchAll(/IP Address:([^,\s]+)/g)]
    .map(([, address = ""]) => ipaddr.parse(address))
    .filter((address) => address.range() !== "loopback")
    .map(String);
}
