import { randomInt } from "node:crypto";
import type { Cancel } from "../../base/cancel.ts";
import { KindredError } from "../../base/errors.ts";
import { cidrOf, rangeOf } from "../../base/ip.ts";
import { sleep } from "../../base/wait.ts";
import { SET_ASIDE_SUFFIX } from "../../contract/names.ts";
import type { Attachment, ContainerSpec, Labels, Network, Provider } from "../../contract/provider/index.ts";
import { leavesRoomForFixedAddresses, pickAddress, subnetOfFamily } from "../../plan/subnets.ts";

/**
 * Records a container's fixed addresses as `NETWORK/IPV4/IPV6`, since engines forget to show those of a
 * stopped container. Another format would take another label.
 */
export const ADDRESS_LABEL = "io.kindred.address.v1";

export function addressLabel({ name, ipv4 = "", ipv6 = "" }: Attachment): Labels {
  return { [ADDRESS_LABEL]: [name, ipv4, ipv6].join("/") };
}

export function reservedAddresses(labels: Labels): Attachment | undefined {
  const [name, ipv4, ipv6] = labels[ADDRESS_LABEL]?.split("/") ?? [];
  return name ? { name, ...(ipv4 && { ipv4 }), ...(ipv6 && { ipv6 }) } : undefined;
}

/** The subnets of a node's network, for making that again after a prune. */
const SUBNETS_LABEL = "io.kindred.subnets.v1";

export function subnetsLabel({ subnets }: Network): Labels {
  return { [SUBNETS_LABEL]: subnets.map(({ cidr }) => cidr).join(";") };
}

/** A node without the label may still have fixed addresses, which must then lie in the subnets. */
export function formerSubnets(labels: Labels): string[] {
  const { ipv4, ipv6 } = reservedAddresses(labels) ?? {};
  const around = [ipv4 && `${ipv4}/${ipv4.startsWith("172.") ? 16 : 24}`, ipv6 && `${ipv6}/64`];
  return labels[SUBNETS_LABEL]?.split(";") ?? around.flatMap((cidr) => (cidr ? cidrOf(rangeOf(cidr)) : []));
}

const RETRY_SPREAD_MS = 250;

export interface FixedAddressOptions extends Cancel {
  /** Whether to fix the IPv6 address too, where the network has IPv6. Defaults to true. */
  readonly ipv6?: boolean;
  /** Addresses to use in place of picked ones. Rejects with `ADDRESS_IN_USE` if one is reserved. */
  readonly wanted?: { readonly ipv4?: string; readonly ipv6?: string };
  /** The spec's network, if the caller has already inspected it. */
  readonly network?: Network;
}

export function suitsFixedAddresses(network: Network): boolean {
  const subnet = subnetOfFamily(network.subnets, 4);
  return subnet !== undefined && leavesRoomForFixedAddresses(subnet);
}

/**
 * Creates a container whose addresses survive restarts. On a network that does not allow that, the
 * addresses are dynamic, and the result holds none.
 */
export async function createWithFixedAddress(
  provider: Provider,
  spec: ContainerSpec,
  options: FixedAddressOptions,
): Promise<{ id: string; network: Attachment }> {
  const { signal, wanted = {} } = options;
  const name = spec.network?.name ?? "";
  const network = options.network ?? (await provider.networks.inspect(name, { signal }));
  if (!network) throw new KindredError("NOT_FOUND", `network "${name}" does not exist`);
  const picks = suitsFixedAddresses(network) && (await provider.info({ signal })).capabilities.fixedAddresses;

  const reservedByOthers = async (): Promise<Set<string>> => {
    const containers = await provider.containers.list({ [ADDRESS_LABEL]: "" }, { signal });
    const reserved = containers
      .filter((other) => other.name !== spec.name && other.name !== spec.name + SET_ASIDE_SUFFIX)
      .flatMap(({ labels }) => reservedAddresses(labels) ?? []);
    return new Set(reserved.filter((attachment) => attachment.name === name).flatMap(addressesOf));
  };
  let taken = new Set<string>();
  const pick = (family: 4 | 6): string | undefined => {
    const subnet = subnetOfFamily(network.subnets, family);
    if (!picks || !subnet || (family === 6 && options.ipv6 === false)) return undefined;
    const address = pickAddress(subnet, spec.name, taken);
    if (address !== undefined) return address;
    throw new KindredError("NETWORK_FULL", `network "${name}" has no free address left in ${subnet.cidr}`, {
      remedy: "Delete a cluster, or name another network with a larger subnet in the Extensions document.",
    });
  };

  for (;;) {
    const attachment = { name, ipv4: wanted.ipv4 ?? pick(4), ipv6: wanted.ipv6 ?? pick(6) };
    const addresses = addressesOf(attachment);
    const labels = addresses.length === 0 ? spec.labels : { ...spec.labels, ...addressLabel(attachment) };
    const id = await provider.containers.create({ ...spec, labels, network: attachment }, { signal });
    if (addresses.length === 0) return { id, network: attachment };

    // Engines notice a clash only between running containers. Looking after creating is safe without a
    // lock: of two that chose one address, at least the later sees the other, and gives way.
    taken = await reservedByOthers();
    if (!addresses.some((address) => taken.has(address))) return { id, network: attachment };
    await provider.containers.remove(id, { signal });
    const refused = addressesOf(wanted).find((address) => taken.has(address));
    if (refused !== undefined) {
      throw new KindredError("ADDRESS_IN_USE", `another container holds ${refused} on network "${name}"`, {
        remedy: "Remove that container, or choose another address.",
      });
    }
    // Two that both gave way must not meet again in step.
    await sleep(randomInt(RETRY_SPREAD_MS), { signal });
    taken = await reservedByOthers();
  }
}

function addressesOf({ ipv4, ipv6 }: Pick<Attachment, "ipv4" | "ipv6">): string[] {
  return [ipv4, ipv6].filter((address) => address !== undefined);
}
