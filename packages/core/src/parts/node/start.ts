import type { Cancel } from "../../base/cancel.ts";
import { hasCode } from "../../base/errors.ts";
import { overlaps, rangeOf } from "../../base/ip.ts";
import type { Attachment, ContainerSummary, Provider } from "../../contract/provider/index.ts";
import { reservedAddresses } from "../network/address-label.ts";

/** Starts a container, also one that is paused or that remembers a network which has since been made again. */
export async function startContainer(
  provider: Provider,
  { container, network }: { readonly container: ContainerSummary; readonly network: Attachment },
  options: Cancel,
): Promise<void> {
  const { containers } = provider;
  if (container.paused) await containers.unpause?.(container.id, options);
  try {
    await containers.start(container.id, options);
  } catch (error) {
    const remade = hasCode(error, "NOT_FOUND") && (await provider.networks.inspect(network.name, options));
    if (!remade || !containers.reattach) throw error;
    const { ipv4, ipv6 } = reservedAddresses(container.labels) ?? {};
    const ifStillThere = (address: string | undefined): string | undefined =>
      address && remade.subnets.some(({ cidr }) => overlaps(rangeOf(cidr), rangeOf(address)))
        ? address
        : undefined;
    await containers.reattach(
      container.id,
      { name: network.name, ipv4: ifStillThere(ipv4), ipv6: ifStillThere(ipv6) },
      options,
    );
    await containers.start(container.id, options);
  }
}
