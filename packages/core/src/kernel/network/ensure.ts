import { randomBytes } from "node:crypto";
import type { Cancel } from "../../base/cancel.ts";
import { hasCode, ignoring, KindredError, messageOf } from "../../base/errors.ts";
import type { Emit } from "../../base/events.ts";
import { isSameRange, overlaps, rangeOf } from "../../base/ip.ts";
import type { Work } from "../../base/work.ts";
import type { Config } from "../../contract/config.ts";
import { DEFAULT_NETWORK_NAME, networkName, OWNER_LABEL } from "../../contract/names.ts";
import type { Labels, Network, NetworkSpec, Provider, Subnet } from "../../contract/provider/index.ts";
import { derivedIpv6Subnet, subnetOfFamily, withDynamicRange } from "../../plan/subnets.ts";
import { suitsFixedAddresses } from "./fixed-address.ts";

const ATTEMPTS = 12;

/**
 * Finds or makes the cluster's network, and tells whether it made it. Any number of processes may do so at once.
 * `ipv4Only` leaves IPv6 out of a new network.
 */
export async function ensureNetwork(
  work: Work,
  provider: Provider,
  config: Config,
  { ipv4Only = false } = {},
): Promise<{ network: Network; isNew: boolean }> {
  const name = networkName(config);
  let isNew = false;
  let adapted = false;
  let ipv6Attempt = 0;
  let lastClash: unknown;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const network = await provider.networks.inspect(name, work);
    if (network) {
      checkSubnet(network, config);
      if (isNew || adapted || !(await adaptIfUnused(work, provider, network, config))) {
        reportShortcomings(network, config, work.emit);
        return { network, isNew };
      }
      adapted = true;
      continue;
    }
    try {
      await createNetwork(provider, config, { signal: work.signal, ipv4Only, ipv6Attempt });
      isNew = true;
    } catch (error) {
      // Either means that another process may have just made the network.
      if (!hasCode(error, "NAME_IN_USE", "SUBNET_IN_USE")) throw error;
      lastClash = error;
      ipv6Attempt++;
    }
  }
  throw new KindredError("SUBNET_IN_USE", `could not create network "${name}": ${messageOf(lastClash)}`, {
    remedy: "Set a free `network.subnet` in the Extensions document, or remove networks that you do not use.",
    cause: lastClash,
  });
}

/** Removes a network unless a container, even a stopped one, uses it. Tells whether it did. */
export async function removeIfUnused(
  provider: Provider,
  network: Network,
  options: Cancel,
): Promise<boolean> {
  const ids = (await provider.containers.list({}, options)).map(({ id }) => id);
  const containers = ids.length === 0 ? [] : await provider.containers.inspect(ids, options);
  if (containers.some(({ networks }) => networks.some(({ name }) => name === network.name))) return false;
  // By ID, so as to spare a replacement that another process has just made.
  const removal = provider.networks.remove(network.id, options).then(() => true);
  // An engine also refuses to remove a network of its own.
  return (await removal.catch(ignoring("NETWORK_IN_USE", "ENGINE_ERROR"))) ?? false;
}

async function createNetwork(
  provider: Provider,
  config: Config,
  options: Cancel & { readonly ipv4Only: boolean; readonly ipv6Attempt: number },
): Promise<void> {
  const name = networkName(config);
  const configured = configuredSubnets(config);
  const ipv4 = withDynamicRange(
    subnetOfFamily(configured, 4) ?? (await freeSubnet(provider, config.cluster.name, options)),
  );
  const ipv6 = subnetOfFamily(configured, 6) ?? { cidr: derivedIpv6Subnet(name, options.ipv6Attempt) };
  const spec: NetworkSpec = { name, labels: networkLabels(name, config.cluster.name), subnets: [ipv4] };
  if (!options.ipv4Only) {
    try {
      // IPv4 clusters ask for IPv6 too, since later clusters share the network.
      await provider.networks.create({ ...spec, subnets: [ipv4, ipv6] }, options);
      return;
    } catch (error) {
      // Engines word a lack of IPv6 in many ways, so any unexplained failure is taken for one.
      if (!hasCode(error, "ENGINE_ERROR")) throw error;
      if (needsIpv6(config)) throw noIpv6(config, messageOf(error));
    }
  }
  await provider.networks.create(spec, options);
}

/** The network `kind` is shared with kind's clusters, so no cluster owns it. */
export function networkLabels(name: string, cluster: string): Labels | undefined {
  return name === DEFAULT_NETWORK_NAME ? undefined : { [OWNER_LABEL]: cluster };
}

/** Only the engine knows its address pools and its host's routes, so it picks, for a throwaway network. */
export async function freeSubnet(provider: Provider, cluster: string, { signal }: Cancel): Promise<Subnet> {
  const name = `kindred-probe-${randomBytes(4).toString("hex")}`;
  signal?.throwIfAborted();
  // Not cancellable, or the network could appear after its removal. After a kill, the label gets it removed.
  await provider.networks.create({ name, subnets: [], labels: { [OWNER_LABEL]: cluster } }, {});
  try {
    const subnet = subnetOfFamily((await provider.networks.inspect(name, { signal }))?.subnets ?? [], 4);
    if (subnet) return { cidr: subnet.cidr };
    throw new KindredError("ENGINE_ERROR", `${provider.name} gave a new network no IPv4 subnet`, {
      remedy: "Set `network.subnet` in the Extensions document.",
    });
  } finally {
    await provider.networks.remove(name, {});
  }
}

/** Whether kind or kindred made the network, with nothing in it that a user chose. */
function isUncustomized({ name, subnets, labels, internal, hasDefaultSettings }: Network): boolean {
  const [ipv4, ipv6] = [subnetOfFamily(subnets, 4), subnetOfFamily(subnets, 6)];
  if (!hasDefaultSettings || internal || !ipv4 || subnets.length > (ipv6 ? 2 : 1)) return false;
  if (Object.keys(labels).some((label) => label !== OWNER_LABEL)) return false;
  const ours = withDynamicRange({ cidr: ipv4.cidr });
  if ((ipv4.gateway ?? ours.gateway) !== ours.gateway) return false;
  if (ipv4.dynamicRange !== undefined) return ipv4.dynamicRange === ours.dynamicRange;
  // Only this subnet, which kind derives from the name, shows that kind made it.
  const derived = Array.from({ length: ATTEMPTS }, (_, attempt) => rangeOf(derivedIpv6Subnet(name, attempt)));
  return ipv6 !== undefined && derived.some((range) => isSameRange(range, rangeOf(ipv6.cidr)));
}

/** Remakes an uncustomized network that lacks fixed addresses or needed IPv6. Tells whether it did. */
async function adaptIfUnused(
  work: Work,
  provider: Provider,
  network: Network,
  config: Config,
): Promise<boolean> {
  const lacksIpv6 = needsIpv6(config) && !subnetOfFamily(network.subnets, 6);
  if (!isUncustomized(network) || (suitsFixedAddresses(network) && !lacksIpv6)) return false;
  if (!(await removeIfUnused(provider, network, work))) return false;

  const subnets = suitsFixedAddresses(network) ? [...network.subnets] : network.subnets.map(withDynamicRange);
  if (lacksIpv6) subnets.push({ cidr: derivedIpv6Subnet(network.name, 0) });
  // Not cancellable: the network must come back, one way or the other.
  const create = (spec: NetworkSpec): Promise<void> =>
    provider.networks.create(spec, {}).catch(ignoring("NAME_IN_USE"));
  await create({ ...network, subnets })
    .catch(() => create(network))
    .catch(ignoring("SUBNET_IN_USE"));
  const gain = lacksIpv6 ? "IPv6" : "room for fixed addresses";
  work.emit({
    type: "info",
    message: `Remade the idle network "${network.name}" with the same subnet, to give it ${gain}.`,
  });
  return true;
}

function checkSubnet(network: Network, config: Config): void {
  for (const { cidr } of configuredSubnets(config)) {
    const wanted = rangeOf(cidr);
    const actual = network.subnets.map((subnet) => rangeOf(subnet.cidr));
    if (actual.some((range) => isSameRange(range, wanted))) continue;
    const found = network.subnets.map((subnet) => subnet.cidr).join(", ");
    const message = `network "${network.name}" exists with ${found}, not ${cidr}`;
    throw new KindredError("NETWORK_MISMATCH", message, {
      remedy: "Choose another `network.name`, drop `network.subnet`, or remove that network.",
    });
  }
}

function reportShortcomings(network: Network, config: Config, emit: Emit): void {
  if (needsIpv6(config) && !subnetOfFamily(network.subnets, 6)) {
    throw noIpv6(config, `network "${network.name}" has no IPv6 subnet and could not be given one`);
  }
  if (!suitsFixedAddresses(network)) {
    emit({
      type: "warning",
      message:
        `Network "${network.name}" has no room for fixed addresses, so addresses may change ` +
        "on restart, which a cluster with several control planes does not survive.",
      remedy: isUncustomized(network)
        ? "Create the cluster when no container uses that network, or set another `network.name`."
        : "Give the network an --ip-range that is smaller than its subnet, or set another `network.name`.",
    });
  }
  const { podSubnet, serviceSubnet } = config.cluster.networking;
  for (const [field, cidrs] of Object.entries({ podSubnet, serviceSubnet })) {
    const ranges = cidrs.split(",").map(rangeOf);
    const clash = network.subnets.find(({ cidr }) => ranges.some((range) => overlaps(range, rangeOf(cidr))));
    if (!clash) continue;
    emit({
      type: "warning",
      message: `networking.${field} ${cidrs} overlaps ${clash.cidr}, the subnet of network "${network.name}".`,
      remedy: `Change networking.${field}, or traffic to those addresses will go astray.`,
    });
  }
}

function configuredSubnets({ extensions }: Config): Subnet[] {
  return extensions.network.subnet?.split(",").map((cidr) => ({ cidr })) ?? [];
}

function needsIpv6({ cluster }: Config): boolean {
  return cluster.networking.ipFamily !== "ipv4";
}

function noIpv6({ cluster }: Config, reason: string): KindredError {
  return new KindredError("NO_IPV6", `ipFamily ${cluster.networking.ipFamily} needs IPv6: ${reason}`, {
    remedy:
      "Enable IPv6 on the engine's host, name another network with `network.name`, or use ipFamily ipv4.",
  });
}
