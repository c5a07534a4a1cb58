import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { variableAdvice } from "../plan/config/fields.ts";
import type { Place } from "../plan/config/problems.ts";
import { quote } from "./wording.ts";

export type Address = ipaddr.IPv4 | ipaddr.IPv6;

export interface Subnet {
  readonly address: Address;
  readonly bits: number;
}

/** ipaddr.js alone would take `10.1` for an address. */
export function parseAddress(text: string): Address | undefined {
  return isIP(text) !== 0 && ipaddr.isValid(text) ? ipaddr.parse(text) : undefined;
}

export function parseSubnet(text: string): Subnet | undefined {
  const [, base = "", bits] = /^([^/]+)\/(\d{1,3})$/.exec(text) ?? [];
  const address = parseAddress(base);
  if (address === undefined || Number(bits) > address.toByteArray().length * 8) return undefined;
  return { address, bits: Number(bits) };
}

export function isWildcard(address: Address): boolean {
  return address.toByteArray().every((byte) => byte === 0);
}

/** Engines publish ports on addresses only, not on names. */
export function checkHostAddress(text: string | undefined, place: Place): void {
  if (text === undefined || parseAddress(text)) return;
  const meant = text === "localhost" ? "127.0.0.1" : text.replace(/^\[(.*)\]$/, "$1");
  const advice = parseAddress(meant) ? `did you mean "${meant}"?` : "expected one such as 127.0.0.1 or ::1";
  place.error(`${quote(text)} is not an IP address; ${variableAdvice(text) ?? advice}`);
}
