// Scalars as Go's YAML libraries read them, which is neither quite YAML 1.1 nor 1.2.
import type { ScalarTree, Tree } from "./tree.ts";

const NULL = /^(|~|null|Null|NULL)$/;
const TRUE = /^(y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$/;
const PREFIXED_INTEGER = /^[-+]?0(x[\da-f]+|o[0-7]+|b[01]+)$/i;
const OCTAL_INTEGER = /^[-+]?0[0-7]+$/;
const DECIMAL = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;

export function isNull(tree: Tree): boolean {
  return tree.type === "scalar" && tree.style === "plain" && NULL.test(tree.text);
}

export function parseBoolean(text: string): boolean | undefined {
  if (TRUE.test(text)) return true;
  return FALSE.test(text) ? false : undefined;
}

export function parseNumber(text: string): number | undefined {
  if (!/^[-+.\d]/.test(text)) return undefined;
  const digits = text.replaceAll("_", "");
  const unsigned = digits.replace(/^[-+]/, "");
  let magnitude = NaN;
  if (OCTAL_INTEGER.test(digits)) magnitude = parseInt(unsigned, 8);
  else if (PREFIXED_INTEGER.test(digits) || DECIMAL.test(digits)) magnitude = Number(unsigned);
  if (!Number.isFinite(magnitude)) return undefined;
  return digits.startsWith("-") ? 0 - magnitude : magnitude;
}

/** What a scalar means where no particular type is expected. */
export function resolveScalar(scalar: ScalarTree): string | number | boolean | null {
  if (scalar.style !== "plain") return scalar.text;
  if (isNull(scalar)) return null;
  return parseBoolean(scalar.text) ?? parseNumber(scalar.text) ?? scalar.text;
}

export function toJson(tree: Tree): unknown {
  if (tree.type === "scalar") return resolveScalar(tree);
  if (tree.type === "list") return tree.items.map(toJson);
  return Object.fromEntries([...tree.entries].map(([key, { value }]) => [key, toJson(value)]));
}
