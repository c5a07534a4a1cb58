import { ignoring } from "../../base/errors.ts";
import type { Subnet } from "../../contract/provider/index.ts";
import type { Call } from "../run/call.ts";
import type { Note } from "../cluster/notes.ts";
import { formerSubnets } from "../network/address-label.ts";
import { freeSubnet, networkLabels } from "../network/ensure.ts";
import { derivedIpv6Subnet, subnetOfFamily, withDynamicRange } from "../../plan/subnets.ts";

/** A prune removes a network that only stopped containers use. This makes it again, as it was if it can. */
export async function remakePrunedNetwork(
  { provider, cluster, signal, emit }: Call,
  { network: name, labels }: Pick<Note, "network" | "labels">,
): Promise<void> {
  if (await provider.networks.inspect(name, { signal })) return;
  const former = formerSubnets(labels).map((cidr) => ({ cidr }));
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
