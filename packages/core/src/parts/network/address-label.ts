import type { Attachment, Labels } from "../../contract/provider/index.ts";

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
