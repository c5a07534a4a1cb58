import { placeOf } from "../../parts/etcd/objects.ts";

const NAMED = 5;

/** Such as `pods default/web, jobs default/backup and 3 more`. */
export function describeKeys(keys: readonly string[]): string {
  const named = keys.slice(0, NAMED).map((key) => `${placeOf(key).resource} ${placeOf(key).name}`);
  return named.join(", ") + (keys.length > NAMED ? ` and ${keys.length - NAMED} more` : "");
}
