import { MAX_CONFIG_BYTES, MAX_NESTING, TOO_DEEP } from "./limits.ts";
import { LimitError } from "./text-error.ts";
import type { Entry, Tree } from "./tree.ts";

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
