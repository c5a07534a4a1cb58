import { createHash } from "node:crypto";
import { addressAt, addressOfBytes, overlaps, rangeOf } from "../base/ip.ts";
import type { Subnet } from "../contract/provider/index.ts";

export function subnetOfFamily(subnets: readonly Subnet[], family: 4 | 6): Subnet | undefined {
  return subnets.find(({ cidr }) => rangeOf(cidr).family === family);
}

/** The IPv6 subnet that kind derives from a network's name, so that both tools make the same network. */
export function derivedIpv6Subnet(network: string, attempt: number): string {
  const suffix = Buffer.alloc(4);
  suffix.writeInt32LE(attempt);
  const digest = createHash("sha1").update(network).update(suffix).digest();
  return `${addressOfBytes([0xfc, 0, ...digest.subarray(2, 8), ...Buffer.alloc(8)])}/64`;
}

/** Confines the engine to the first quarter of an IPv4 subnet, which leaves the rest for fixed addresses. */
export function withDynamicRange(subnet: Subnet): Subnet {
  const range = rangeOf(subnet.cidr);
  if (range.family === 6 || range.size < 16n) return subnet;
  const dynamicRange = `${addressAt(range, 0n)}/${range.prefix + 2}`;
  return { ...subnet, gateway: subnet.gateway ?? addressAt(range, 1n), dynamicRange };
}

export function leavesRoomForFixedAddresses({ cidr, dynamicRange }: Subnet): boolean {
  return dynamicRange !== undefined && rangeOf(dynamicRange).size < rangeOf(cidr).size;
}

const HASHED_ATTEMPTS = 64;
const SCAN_LIMIT = 1n << 17n;

/**
 * A free address outside the engine's dynamic range. It is hashed from the name, so a container gets the
 * same one each time and concurrent creators seldom meet. The top quarter, which MetalLB's users
 * customarily take, is used last.
 */
export function pickAddress(subnet: Subnet, name: string, taken: ReadonlySet<string>): string | undefined {
  const range = rangeOf(subnet.cidr);
  const dynamic = subnet.dynamicRange === undefined ? undefined : rangeOf(subnet.dynamicRange);
  const isFree = (offset: bigint): boolean => {
    if (offset < 2n || offset >= range.size - 1n) return false;
    if (dynamic && overlaps(dynamic, { ...range, first: range.first + offset, size: 1n })) return false;
    const address = addressAt(range, offset);
    return address !== subnet.gateway && !taken.has(address);
  };
  // Engines count IPv6 addresses up from the bottom, and never get as far as a 32-bit hash does.
  const span = range.size > 1n << 32n ? 1n << 32n : (range.size * 3n) / 4n;
  for (let attempt = 0; attempt < HASHED_ATTEMPTS && span > 0n; attempt++) {
    const offset = createHash("sha256").update(`${name}/${attempt}`).digest().readBigUInt64BE() % span;
    if (isFree(offset)) return addressAt(range, offset);
  }
  for (let offset = 0n; offset < range.size && offset < SCAN_LIMIT; offset++) {
    if (isFree(offset)) return addressAt(range, offset);
  }
  return undefined;
}
