import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { digest } from "../digest.ts";

export type Family = "ipv4" | "ipv6";
export const FAMILIES: readonly Family[] = ["ipv4", "ipv6"];

export type Addresses = Readonly<Partial<Record<Family, string>>>;

export interface Address {
  readonly family: Family;
  /** In its canonical form. */
  readonly text: string;
}

/** Accepts only a plain, complete address: no zone, no leading zeros and no IPv4 inside IPv6. */
export function parseAddress(text: string): Address | undefined {
  if (isIP(text) === 4) return { family: "ipv4", text };
  if (isIP(text) === 6 && /^[\da-f:]+$/i.test(text)) {
    return { family: "ipv6", text: ipaddr.IPv6.parse(text).toRFC5952String() };
  }
  return undefined;
}

/** The range in its canonical form, with the host bits cleared. */
export function parseRange(text: string): Address | undefined {
  const [, host = "", bits = ""] = /^(.+)\/(0|[1-9]\d{0,2})$/.exec(text) ?? [];
  const family = parseAddress(host)?.family;
  if (family === undefined || !ipaddr.isValidCIDR(text)) return undefined;
  const first =
    family === "ipv4"
      ? ipaddr.IPv4.networkAddressFromCIDR(text).toString()
      : ipaddr.IPv6.networkAddressFromCIDR(text).toRFC5952String();
  return { family, text: `${first}/${bits}` };
}

export function inRange(address: string, range: string): boolean {
  const [host, cidr] = [ipaddr.parse(address), ipaddr.parseCIDR(range)];
  return host.kind() === cidr[0].kind() && host.match(cidr);
}

/** The same addresses, in ranges that do not overlap, which is what an nftables set requires. */
export function outermost(ranges: readonly string[]): string[] {
  const bits = (range: string): number => ipaddr.parseCIDR(range)[1];
  const kept: string[] = [];
  for (const range of ranges.toSorted((a, b) => bits(a) - bits(b))) {
    const first = range.slice(0, range.indexOf("/"));
    if (!kept.some((wider) => inRange(first, wider))) kept.push(range);
  }
  return kept;
}

/** The first valid address of each family. */
export function byFamily(texts: readonly (string | undefined)[]): Addresses {
  const parsed = texts.flatMap((text) => parseAddress(text ?? "") ?? []);
  return Object.fromEntries(parsed.reverse().map(({ family, text }) => [family, text]));
}

/** Whether a container may have the address: it lies in the subnet, and is not its first or last. */
export function isHostOf(address: string, subnet: string): boolean {
  if (!inRange(address, subnet)) return false;
  const kind = ipaddr.IPv4.isValid(address) ? ipaddr.IPv4 : ipaddr.IPv6;
  const ends = [kind.networkAddressFromCIDR(subnet), kind.broadcastAddressFromCIDR(subnet)];
  return ends.every((end) => end.toString() !== ipaddr.parse(address).toString());
}

/** An address hashed into the middle half of a subnet. Engines count up from its start. */
export function hashedAddress(subnet: string, seed: unknown): string {
  const [network, prefix] = ipaddr.parseCIDR(subnet);
  const bytes = Buffer.from(network.toByteArray());
  const size = 1n << BigInt(bytes.length * 8 - prefix);
  const span = size > 1n << 32n ? 1n << 32n : size;
  const first = (BigInt(`0x${bytes.toString("hex")}`) / size) * size;
  const value = first + span / 4n + (BigInt(`0x${digest(seed, 16)}`) % (span / 2n));
  const hex = value.toString(16).padStart(bytes.length * 2, "0");
  return ipaddr.fromByteArray([...Buffer.from(hex, "hex")]).toString();
}
