// Every value in a ruleset passes through one of these, so that nothing from a Service can become syntax.
import { parseAddress, parseRange, type Family } from "./addresses.ts";

export const PROTOCOLS = ["tcp", "udp", "sctp"] as const;
export type Protocol = (typeof PROTOCOLS)[number];

export function address(text: string, family: Family): string {
  const parsed = parseAddress(text);
  return parsed?.family === family ? parsed.text : refuse(text, `an ${family} address`);
}

export function range(text: string, family: Family): string {
  const parsed = parseRange(text);
  return parsed?.family === family ? parsed.text : refuse(text, `an ${family} range`);
}

export function whole(value: number): number {
  return Number.isSafeInteger(value) && value > 0 ? value : refuse(value, "a positive whole number");
}

export function protocol(text: string): Protocol {
  return PROTOCOLS.find((known) => known === text) ?? refuse(text, "a protocol");
}

function refuse(value: unknown, expected: string): never {
  throw new TypeError(`${JSON.stringify(value)} is not ${expected}`);
}
