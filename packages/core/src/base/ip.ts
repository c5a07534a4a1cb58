import { isIP } from "node:net";
import ipaddr from "ipaddr.js";

/** A host name in lower case, as Kubernetes takes it. */
export const DNS_NAME = /^(?=.{1,253}$)[a-z\d]([a-z\d-]*[a-z\d])?(\.[a-z\d]([a-z\d-]*[a-z\d])?)*$/;

/** A CIDR as numbers. An address is a range of one. */
export interface Range {
  readonly family: 4 | 6;
  readonly first: bigint;
  readonly size: bigint;
  readonly prefix: number;
}

/** For a CIDR or an address that is known to be valid. Host bits are cleared. */
export function rangeOf(text: string): Range {
  const [address, bits] = text.includes("/") ? ipaddr.parseCIDR(text) : [ipaddr.parse(text)];
  const bytes = Buffer.from(address.toByteArray());
  const prefix = bits ?? bytes.length * 8;
  const size = 1n << BigInt(bytes.length * 8 - prefix);
  const value = BigInt(`0x${bytes.toString("hex")}`);
  return { family: bytes.length === 4 ? 4 : 6, first: value - (value % size), size, prefix };
}

/** Takes only a complete address: ipaddr.js alone would take `10.1`. */
export function parseAddress(text: string): Range | undefined {
  return isIP(text) !== 0 && ipaddr.isValid(text) ? rangeOf(text) : undefined;
}

export function parseCidr(text: string): Range | undefined {
  const [, base = "", bits] = /^([^/]+)\/(\d{1,3})$/.exec(text) ?? [];
  return Number(bits) <= (parseAddress(base)?.prefix ?? -1) ? rangeOf(text) : undefined;
}

/** In its canonical form. */
export function addressAt(range: Range, offset = 0n): string {
  return addressOfBytes([...bytesOf({ ...range, first: range.first + offset })]);
}

export function cidrOf(range: Range): string {
  return `${addressAt(range)}/${range.prefix}`;
}

/** The bytes of a range's first address. */
export function bytesOf({ family, first }: Range): Buffer {
  return Buffer.from(first.toString(16).padStart(family === 4 ? 8 : 32, "0"), "hex");
}

export function addressOfBytes(bytes: readonly number[]): string {
  return ipaddr.fromByteArray([...bytes]).toString();
}

export function overlaps(a: Range, b: Range): boolean {
  return a.family === b.family && a.first < b.first + b.size && b.first < a.first + a.size;
}

export function isSameRange(a: Range, b: Range): boolean {
  return overlaps(a, b) && a.size === b.size;
}
