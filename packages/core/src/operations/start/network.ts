import type { Cancel } from "../../base/cancel.ts";
import { hasCode, ignoring } from "../../base/errors.ts";
import { overlaps, rangeOf } from "../../base/ip.ts";
import type { Provider, Subnet } from "../../contract/provider/index.ts";
import type { Call } from "../../lifecycle/frame/call.ts";
import type { Members } from "../../parts/cluster/members.ts";
import { formerSubnets, reservedAddresses } from "../../parts/network/address-label.ts";
import { freeSubnet, networkLabels } from "../../parts/network/ensure.ts";
import type { NodeHandle } from "../../parts/node/handle.ts";
import { derivedIpv6Subnet, subnetOfFamily, withDynamicRange } from "../../plan/subnets.ts";

/** A prune removes a network that only stopped containers use. This makes it again, as it was if it can. */
export async function remakePrunedNetwork(
  { provider, cluster, signal, emit }: Call,
  { controlPlane }: Members,
): Promise<void> {
  const { name } = controlPlane.network;
  if (await provider.networks.inspect(name, { signal })) return;
  const former = formerSubnets(controlPlane.container.labels).map((cidr) => ({ cidr }));
  const [ipv4, ipv6] = [subnetOfFamily(former, 4), subnetOfFamily(former, 6)];
  const create = async (...subnets: (Subnet | undefined)[]): Promise<true> => {
    const spec = {
      name,
      labels: networkLabels(name, cluster.name),
      subnets: subnets.flatMap((subnet) => (subnet ? withDynamicRange(subnet) : [])),
    };
    await provider.networks.create(spec, { signal }).catch(ignoring("NAME_IN_USE"));
    return true;
  };
  emit({ type: "info", message: `Network "${name}" is gone, so it is made again.` });
  if (ipv4 && (await create(ipv4, ipv6).catch(ignoring("SUBNET_IN_USE")))) return;
  const free = await freeSubnet(provider, cluster.name, { signal });
  const isMade = await create(free, ipv6 ?? { cidr: derivedIpv6Subnet(name, 0) }).catch(
    ignoring("SUBNET_IN_USE", "ENGINE_ERROR"),
  );
  if (!isMade) await create(free);
}

/** Starts a container, also one that is paused or that remembers a network which has since been made again. */
export async function startContainer(
  provider: Provider,
  { container, network }: NodeHandle,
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
