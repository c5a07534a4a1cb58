import { LimitError, MAX_CONFIG_BYTES, MAX_NESTING, TOO_DEEP } from "./limits.ts";

/**
 * YAML with aliases and merge keys resolved, but scalars still as they were written: what `1.10` or `no`
 * means depends on the field that it is given for.
 */
export type Tree = ScalarTree | ListTree | MapTree;

interface Placed {
  /** Where it starts in its text. Absent if it did not come from a text. */
  readonly offset?: number | undefined;
}

export interface ScalarTree extends Placed {
  readonly type: "scalar";
  readonly text: string;
  /** Only a plain scalar can be anything but a string. The lines of a literal one are as in the source. */
  readonly style: "plain" | "literal" | "quoted";
}

export interface ListTree extends Placed {
  readonly type: "list";
  readonly items: readonly Tree[];
}

export interface MapTree extends Placed {
  readonly type: "map";
  readonly entries: ReadonlyMap<string, Entry>;
}

/** An entry of a map. Its offset is that of its key. */
export interface Entry extends Placed {
  readonly value: Tree;
}

export function child(tree: Tree | undefined, key: string): Tree | undefined {
  return tree?.type === "map" ? tree.entries.get(key)?.value : undefined;
}

export function textOf(tree: Tree | undefined): string | undefined {
  return tree?.type === "scalar" ? tree.text : undefined;
}

// Scalars are read as Go's YAML libraries read them, which is neither quite YAML 1.1 nor 1.2.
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

/** The tree that a value would give as JSON, so that objects are checked as files are. Throws `LimitError`. */
export function treeFromValue(root: unknown): Tree {
  let size = 0;
  const convert = (value: unknown, depth: number): Tree => {
    size += typeof value === "string" ? value.length + 1 : 1;
    if (size > MAX_CONFIG_BYTES)
      throw new LimitError("it is larger than 1 MiB, which is the limit", undefined);
    if (typeof value === "string") return { type: "scalar", text: value, style: "quoted" };
    if (typeof value === "number" || typeof value === "boolean" || typeof value === "bigint") {
      return { type: "scalar", text: String(value), style: "plain" };
    }
    if (typeof value !== "object" || value === null) return { type: "scalar", text: "null", style: "plain" };
    if (depth >= MAX_NESTING) throw new LimitError(TOO_DEEP, undefined);
    if (Array.isArray(value))
      return { type: "list", items: Array.from(value, (item) => convert(item, depth + 1)) };
    const entries = new Map<string, Entry>();
    for (const [key, item] of Object.entries(value)) {
      if (item !== undefined) entries.set(key, { value: convert(item, depth + 1) });
    }
    return { type: "map", entries };
  };
  return convert(root, 0);
}

/** Maps are merged key by key. `true` only turns something on, so it leaves a map of settings as it is. */
export function overlay(base: Tree | undefined, over: Tree): Tree {
  if (base?.type !== "map") return over;
  if (over.type !== "map") return over.type === "scalar" && over.text === "true" ? base : over;
  const entries = new Map(base.entries);
  for (const [key, { value }] of over.entries) {
    const entry = entries.get(key);
    entries.set(key, { ...entry, value: overlay(entry?.value, value) });
  }
  return { ...base, entries };
}
