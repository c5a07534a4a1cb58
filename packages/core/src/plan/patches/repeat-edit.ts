import { isDeepStrictEqual } from "node:util";
import { getOwn, getPath, isList, isRecord, type JsonRecord, setOwn } from "../../base/records.ts";

/**
 * A copy of `target` with the edit that turned `before` into `after`. A list counts as one value, unless each of its
 * items has a name of its own, as a pod's containers have.
 */
export function repeatEdit(target: JsonRecord, before: JsonRecord, after: JsonRecord): JsonRecord {
  const result = { ...target };
  for (const key of new Set([...Object.keys(before), ...Object.keys(after)])) {
    const [present, old, wanted] = [target, before, after].map((record) => getOwn(record, key));
    if (!isDeepStrictEqual(old, wanted)) setOwn(result, key, edited(present, old, wanted));
  }
  return result;
}

function edited(present: unknown, old: unknown, wanted: unknown): unknown {
  const [items, oldItems, wantedItems] = [present, old, wanted].map(byName);
  if (items && oldItems && wantedItems) {
    // An item goes whole, or the defaults that a server has filled in would stay behind without a name.
    const isRemoved = (key: string): boolean => key in oldItems && !(key in wantedItems);
    const entries = Object.entries(repeatEdit(items, oldItems, wantedItems));
    return entries.flatMap(([key, item]) => (isRemoved(key) ? [] : [item]));
  }
  const [from, to] = [old ?? {}, wanted ?? {}];
  if (!isRecord(present) || !isRecord(from) || !isRecord(to)) return wanted;
  const result = repeatEdit(present, from, to);
  return wanted === undefined && Object.keys(result).length === 0 ? undefined : result;
}

function byName(list: unknown): JsonRecord | undefined {
  if (!isList(list)) return undefined;
  const names = list.map((item) => getPath(item, ["name"]));
  if (!names.every((name) => typeof name === "string") || new Set(names).size < list.length) return undefined;
  // A key that is a number would not keep its place.
  return Object.fromEntries(names.map((name, index) => [`:${name}`, list[index]]));
}
