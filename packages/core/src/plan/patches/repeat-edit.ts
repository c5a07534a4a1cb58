import { isDeepStrictEqual } from "node:util";
import { getOwn, isRecord, type JsonRecord, setOwn } from "../../base/records.ts";

/** A copy of `target` with the edit that turned `before` into `after`. A list counts as one value. */
export function repeatEdit(target: JsonRecord, before: JsonRecord, after: JsonRecord): JsonRecord {
  const result = { ...target };
  for (const key of new Set([...Object.keys(before), ...Object.keys(after)])) {
    const [present, old, wanted] = [target, before, after].map((record) => getOwn(record, key));
    if (isDeepStrictEqual(old, wanted)) continue;
    const [from, to] = [old ?? {}, wanted ?? {}];
    if (isRecord(present) && isRecord(from) && isRecord(to)) {
      const edited = repeatEdit(present, from, to);
      setOwn(result, key, wanted === undefined && Object.keys(edited).length === 0 ? undefined : edited);
    } else setOwn(result, key, wanted);
  }
  return result;
}
