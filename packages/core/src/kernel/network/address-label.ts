import { cidrOf, rangeOf } from "../../base/ip.ts";
import type { Attachment, Labels, Network } from "../../contract/provider/index.ts";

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
