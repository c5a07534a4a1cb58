import { InvalidArgumentError } from "@commander-js/extra-typings";

const UNIT_MS: Readonly<Record<string, number>> = {
  ns: 1e-6,
  us: 1e-3,
  µs: 1e-3,
  μs: 1e-3,
  ms: 1,
  s: 1000,
  m: 60_000,
  h: 3_600_000,
};
const TERM = new RegExp(String.raw`(\d+(?:\.\d*)?|\.\d+)(${Object.keys(UNIT_MS).join("|")})`, "gy");
/** Timers overflow beyond this, and would fire at once. */
const LONGEST_MS = 2 ** 31 - 1;

/** A duration as Go writes it, such as `90s` or `1m30s`, in whole milliseconds. A negative one is 0. */
export function parseDuration(text: string): number {
  const unsigned = text.replace(/^[+-]/, "");
  if (unsigned === "0") return 0;
  const terms = [...unsigned.matchAll(TERM)];
  if (terms.length === 0 || terms.map(([term]) => term).join("") !== unsigned) {
    const example = /^\d+$/.test(text) ? `${text}s` : "90s or 1m30s";
    throw new InvalidArgumentError(`Give a duration with a unit, such as ${example}.`);
  }
  const total = terms.reduce((sum, [, count, unit = ""]) => sum + Number(count) * (UNIT_MS[unit] ?? 0), 0);
  return text.startsWith("-") || total === 0 ? 0 : Math.min(Math.max(Math.round(total), 1), LONGEST_MS);
}

export function parseLimit(text: string): number {
  const milliseconds = parseDuration(text);
  if (milliseconds === 0) throw new InvalidArgumentError("Give a duration above zero, such as 90s or 5m.");
  return milliseconds;
}

export function parseCount(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("Give a whole number, 0 or more.");
  return Number(text);
}

/** For a flag that takes a list with commas, and may be repeated. */
export function parseList(text: string, earlier: readonly string[] | undefined): string[] {
  return [...(earlier ?? []), ...text.split(",").filter(Boolean)];
}
