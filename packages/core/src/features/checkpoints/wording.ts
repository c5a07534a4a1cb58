import type { Cancel } from "../../base/cancel.ts";
import { placeOf } from "./etcd/objects.ts";

const NAMED = 5;

export interface Waiting extends Cancel {
  /** Says what is being waited for. A timeout repeats it after "waiting for". */
  readonly progress: (status: string) => void;
}

/** Such as `pods default/web, jobs default/backup and 3 more`. */
export function describeKeys(keys: readonly string[]): string {
  const named = keys.slice(0, NAMED).map((key) => `${placeOf(key).resource} ${placeOf(key).name}`);
  return named.join(", ") + (keys.length > NAMED ? ` and ${keys.length - NAMED} more` : "");
}
