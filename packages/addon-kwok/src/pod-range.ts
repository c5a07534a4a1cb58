import { KindredError } from "@kindred/core/provider";
import ipaddr from "ipaddr.js";

/**
 * The one range that all simulated nodes share: the last quarter of the pod subnet, or as much of its end
 * as no other node uses. A range each would use up the subnet at 256 nodes, and a range outside the subnet
 * would crash the controller manager at its next start.
 */
export function sharedPodRange(podSubnet: string, taken: readonly string[]): string {
  const [address, bits] = ipaddr.parseCIDR(podSubnet);
  const family = address.kind() === "ipv4" ? ipaddr.IPv4 : ipaddr.IPv6;
  const last = family.broadcastAddressFromCIDR(podSubnet).toString();
  for (let length = bits + 2; length < address.toByteArray().length * 8; length++) {
    const range = `${family.networkAddressFromCIDR(`${last}/${length}`).toString()}/${length}`;
    if (!taken.some((cidr) => overlaps(cidr, range))) return range;
  }
  throw new KindredError(
    "POD_SUBNET_FULL",
    `The pod subnet ${podSubnet} has no room at its end for simulated nodes`,
    {
      remedy: "Create the cluster with a larger networking.podSubnet.",
    },
  );
}

function overlaps(left: string, right: string): boolean {
  const [[a, aBits], [b, bBits]] = [ipaddr.parseCIDR(left), ipaddr.parseCIDR(right)];
  return a.kind() === b.kind() && a.match(b, Math.min(aBits, bBits));
}
