import type { Cancel } from "../../../base/cancel.ts";
import { ignoring, KindredError } from "../../../base/errors.ts";
import { networkName } from "../../../contract/names.ts";
import type { ContainerSpec, Network, Provider } from "../../../contract/provider/index.ts";
import { createContainer, type Placement } from "../../../kernel/provision/placement.ts";
import { ensureNetwork, type NetworkOptions } from "../../../kernel/network/ensure.ts";
import { suitsFixedAddresses } from "../../../kernel/network/fixed-address.ts";
import type { Manifest, SavedNode } from "../store/manifest.ts";

/** Finds the cluster's network, or makes it again with its former subnets if those are free. */
export async function restoreNetwork(
  provider: Provider,
  manifest: Manifest,
  options: NetworkOptions,
): Promise<Network> {
  const { config } = manifest.record;
  if (manifest.subnets.length > 0 && !(await provider.networks.inspect(networkName(config), options))) {
    const network = { ...config.extensions.network, subnet: manifest.subnets.join(",") };
    const asBefore = { ...config, extensions: { ...config.extensions, network } };
    await ensureNetwork(provider, asBefore, options).catch(ignoring("SUBNET_IN_USE", "NETWORK_MISMATCH"));
  }
  return (await ensureNetwork(provider, config, options)).network;
}

/** Creates a node's container at its former addresses if it can. */
export async function placeNode(
  placement: Placement,
  {
    manifest,
    node,
    spec,
  }: { readonly manifest: Manifest; readonly node: SavedNode; readonly spec: ContainerSpec },
  { signal }: Cancel,
): Promise<string> {
  const placed = createContainer(placement, spec, {
    signal,
    wanted: formerAddresses(placement, manifest, node),
  });
  if (isEtcdPeer(manifest, node)) return placed;
  return (await placed.catch(ignoring("ADDRESS_IN_USE"))) ?? createContainer(placement, spec, { signal });
}

function isEtcdPeer({ nodes }: Manifest, { role }: SavedNode): boolean {
  return role === "control-plane" && nodes.filter((node) => node.role === role).length > 1;
}

/** Those that the network can give a node again. It throws for one of etcd's peers, which must have its own. */
export function formerAddresses(
  { network, engine }: Pick<Placement, "network" | "engine">,
  manifest: Manifest,
  node: SavedNode,
): Pick<SavedNode, "ipv4" | "ipv6"> {
  const isStillThere = (family: 4 | 6): boolean =>
    suitsFixedAddresses(network) &&
    engine.capabilities.fixedAddresses &&
    network.subnets.some(
      ({ cidr }) => cidr.includes(":") === (family === 6) && manifest.subnets.includes(cidr),
    );
  const wanted = {
    ipv4: isStillThere(4) ? node.ipv4 : undefined,
    ipv6: isStillThere(6) ? node.ipv6 : undefined,
  };

  const { ipFamily } = manifest.record.config.cluster.networking;
  const hasAll = (ipFamily === "ipv6" || wanted.ipv4) && (ipFamily === "ipv4" || wanted.ipv6);
  if (hasAll || !isEtcdPeer(manifest, node)) return wanted;
  throw new KindredError(
    "ADDRESSES_MOVED",
    `the snapshot's control planes know each other by addresses in ${manifest.subnets.join(", ")}, ` +
      `which network "${network.name}" cannot give them`,
    {
      remedy:
        "Remove that network and any other that uses those subnets. The restore then makes it as it was.",
    },
  );
}
