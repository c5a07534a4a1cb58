import type { Cancel } from "../../base/cancel.ts";
import { hasCode, KindredError } from "../../base/errors.ts";
import { overlaps, rangeOf } from "../../base/ip.ts";
import type { Attachment, Container, ContainerSummary, Provider } from "../../contract/provider/index.ts";
import { reservedAddresses } from "../network/address-label.ts";

/** A node shuts down well within this, unless its pods need the time. */
const RESTART_GRACE_SECONDS = 30;

/**
 * Starts a container, also one that is paused or that remembers a network which has since been made again. Given its
 * `networks`, it also puts one back that was taken off its network.
 */
export async function startContainer(
  provider: Provider,
  {
    container,
    network,
  }: {
    readonly container: ContainerSummary & Partial<Pick<Container, "networks">>;
    readonly network: Attachment;
  },
  options: Cancel,
): Promise<void> {
  const { containers } = provider;
  const { name = network.name, ipv4, ipv6 } = reservedAddresses(container.labels) ?? {};
  const reattach = async (): Promise<boolean> => {
    const { subnets } = (await provider.networks.inspect(name, options)) ?? {};
    if (!subnets || !containers.reattach) return false;
    const ifStillThere = (address: string | undefined): string | undefined =>
      address && subnets.some(({ cidr }) => overlaps(rangeOf(cidr), rangeOf(address))) ? address : undefined;
    await containers.reattach(
      container.id,
      { name, ipv4: ifStillThere(ipv4), ipv6: ifStillThere(ipv6) },
      options,
    );
    return true;
  };

  if (container.paused) await containers.unpause?.(container.id, options);
  if (containers.reattach && container.networks?.some((each) => each.name === name) === false) {
    // Its routes and its resolver's rules went with the interface, and only a boot sets them up.
    await containers.stop(container.id, { ...options, graceSeconds: RESTART_GRACE_SECONDS });
    if (!(await reattach()))
      throw new KindredError("NOT_FOUND", `network "${name}" of node "${container.name}" no longer exists`);
  }
  try {
    await containers.start(container.id, options);
  } catch (error) {
    if (!hasCode(error, "NOT_FOUND") || !(await reattach())) throw error;
    await containers.start(container.id, options);
  }
}
