import { addressAt, cidrOf, overlaps, rangeOf } from "@kindred/core/addon";
import { KindredError } from "@kindred/core/provider";

/**
 * The one range that all simulated nodes share: the last quarter of the pod subnet, or as much of its end
 * as no other node uses. A range each would use up the subnet at 256 nodes, and a range outside the subnet
 * would crash the controller manager at its next start.
 */
export function sharedPodRange(podSubnet: string, taken: readonly string[]): string {
  const subnet = rangeOf(podSubnet);
  const last = addressAt(subnet, subnet.size - 1n);
  for (let length = subnet.prefix + 2; length < rangeOf(last).prefix; length++) {
    const range = rangeOf(`${last}/${length}`);
    if (!taken.some((cidr) => overlaps(rangeOf(cidr), range))) return cidrOf(range);
  }
  throw new KindredError(
    "POD_SUBNET_FULL",
    `The pod subnet ${podSubnet} has no room at its end for simulated nodes`,
    {
      remedy: "Create the cluster with a larger networking.podSubnet.",
    },
  );
}
