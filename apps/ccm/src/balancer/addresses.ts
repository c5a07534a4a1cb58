import * as ip from "@kindred/core/addon";
import { digest } from "../digest.ts";

export type Family = "ipv4" | "ipv6";
export const FAMILIES: readonly Family[] = ["ipv4", "ipv6"];

export type Addresses = Readonly<Partial<Record<Family, string>>>;

export interface Address {
  readonly family: Family;
  /** In its canonical form. */
  readonly text: string;
}

/** No zone, no IPv4 inside IPv6, and no leading zero in a prefix length. */
const PLAIN = /^([\d.]+|[\da-f:]+)(\/(0|[1-9]\d*))?$/i;

export function parseAddress(text: string): Address | undefined {
  const parsed = PLAIN.test(text) ? ip.parseAddress(text) : undefined;
  return parsed && { family: `ipv${parsed.family}`, text: ip.addressAt(parsed) };
}

/** With the host bits cleared. */
export function parseRange(text: string): Address | undefined {
  const parsed = PLAIN.test(text) ? ip.parseCidr(text) : undefined;
  return parsed && { family: `ipv${parsed.family}`, text: ip.cidrOf(parsed) };
}

export function inRange(address: string, range: string): boolean {
  return ip.overlaps(ip.rangeOf(address), ip.rangeOf(range));
}

/** The same addresses, in ranges that do not overlap, which is what an nftables set requires. */
export function outermost(ranges: readonly string[]): string[] {
  const kept: ip.Range[] = [];
  for (const range of ranges.map(ip.rangeOf).sort((a, b) => a.prefix - b.prefix)) {
    if (!kept.some((wider) => ip.overlaps(range, wider))) kept.push(range);
  }
  return kept.map(ip.cidrOf);
}

/** The first valid address of each family. */
export function byFamily(texts: readonly (string | undefined)[]): Addresses {
  const parsed = texts.flatMap((text) => parseAddress(text ?? "") ?? []);
  return Object.fromEntries(parsed.reverse().map(({ family, text }) => [family, text]));
}

/** Whether a container may have the address: it lies in the subnet, and is not its first or last. */
export function isHostOf(address: string, subnet: string): boolean {
  const range = ip.rangeOf(subnet);
  return ip.overlaps(ip.rangeOf(address), { ...range, first: range.first + 1n, size: range.size - 2n });
}

/** An address hashed into the middle half of a subnet. Engines count up from its start. */
export function hashedAddress(subnet: string, seed: unknown): string {
  const range = ip.rangeOf(subnet);
  const span = range.size > 1n << 32n ? 1n << 32n : range.size;
  return ip.addressAt(range, span / 4n + (BigInt(`0x${digest(seed, 16)}`) % (span / 2n)));
}
