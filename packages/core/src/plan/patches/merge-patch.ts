import { clone, getOwn, isRecord, type JsonRecord, setOwn } from "../../base/records.ts";

/** Gives a key's new value from its old one and the patch's. `undefined` removes the key. */
export type MergeRule = (current: unknown, patch: unknown) => unknown;

/**
 * RFC 7386, in place, so that its cost follows the patch's size alone. A key that has a rule is merged by
 * that rule, at any depth.
 */
export function applyMergePatch(
  target: JsonRecord,
  patch: JsonRecord,
  rules?: ReadonlyMap<string, MergeRule>,
): void {
  for (const [key, value] of Object.entries(patch)) {
    const current = getOwn(target, key);
    const rule = rules?.get(key);
    if (rule) {
      setOwn(target, key, rule(current, value));
    } else if (isRecord(value)) {
      const merged = isRecord(current) ? current : {};
      applyMergePatch(merged, value, rules);
      setOwn(target, key, merged);
    } else {
      setOwn(target, key, clone(value) ?? undefined);
    }
  }
}
