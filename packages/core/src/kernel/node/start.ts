import type { Cancel } from "../../base/cancel.ts";
import { hasCode } from "../../base/errors.ts";
import { overlaps, rangeOf } from "../../base/ip.ts";
import type { Attachment, ContainerSummary, Provider } from "../../contract/provider/index.ts";
import { reservedAddresses } from "../network/fixed-address.ts";

interface Attached {
  readonly container: ContainerSummary;
  readonly network: Attachment;
}

/** Starts a container, also one that is paused or that remembers a network which has since been made again. */
export async function startContainer(provider: Provider, attached: Attached, options: Cancel): Promise<void> {
  const { containers } = provider;
  const { id, paused } = attached.container;
  if (paused) await containers.unpause?.(id, options);
  try {
    await containers.start(id, options);
  } catch (error) {
    if (!hasCode(error, "NOT_FOUND") || !(await reattach(provider, attached, options))) throw error;
    await containers.start(id, options);
  }
}

/** Attaches a stopped container to its network, at its fixed addresses if those fit. Tells whether it could. */
export async function reattach(
  { containers, networks }: Provider,
  { container, network: { name } }: Attached,
  options: Cancel,
): Promise<boolean> {
  const network = await networks.inspect(name, options);
  if (!network || !containers.reattach) return false;
  const { ipv4, ipv6 } = reservedAddresses(container.labels) ?? {};
  const ifStillThere = (address: string | undefined): string | undefined =>
    address && network.subnets.some(({ cidr }) => overlaps(rangeOf(cidr), rangeOf(address)))
      ? address
      : undefined;
  await containers.reattach(
    container.id,
    { name, ipv4: ifStillThere(ipv4), ipv6: ifStillThere(ipv6) },
    options,
  );
  return true;
}
