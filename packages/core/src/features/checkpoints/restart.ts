import type { Cancel } from "../../base/cancel.ts";
import { KindredError } from "../../base/errors.ts";
import { mapConcurrently } from "../../base/concurrency.ts";
import { quote, suggest } from "../../base/wording.ts";
import type { Node } from "../../contract/cluster.ts";
import { restartGently } from "./store/node-state.ts";
import type { Etcd } from "./etcd/client.ts";
import { isIn, placeOf, REGISTRY } from "./etcd/objects.ts";
import { podOf } from "./etcd/pods.ts";
import { isScheduledWork } from "./rules.ts";

export function requireNamespaces(names: readonly string[], all: readonly { readonly key: string }[]): void {
  const known = all.filter(({ key }) => isIn("namespaces", key)).map(({ key }) => placeOf(key).name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const message = `the checkpoint has no namespace ${quote(unknown)} to restart: ${suggest(unknown, known)}`;
  throw new KindredError("INVALID_ARGUMENT", message);
}

/** A program such as Redis has its data only in memory until SIGTERM. Resolves with the containers that were ended. */
export async function restartBeforeSaving(
  {
    etcd,
    nodes,
    restart,
  }: { readonly etcd: Etcd; readonly nodes: readonly Node[]; readonly restart: readonly string[] },
  options: Cancel,
): Promise<string[]> {
  const { keys } = await etcd.list(REGISTRY, options);
  requireNamespaces(restart, keys);
  const all = new Set(keys.map(({ key }) => key));
  const chosen = [...all].filter(
    (key) => restart.some((namespace) => isIn(`pods/${namespace}`, key)) && !isScheduledWork(key, all),
  );
  const uids: string[] = [];
  for await (const { key, value } of etcd.read(chosen, options)) {
    const { uid, claims, isPending, hasEnded, runsToAnEnd } = podOf(value);
    if (claims.length === 0 || isPending || hasEnded) continue;
    if (runsToAnEnd) {
      const message = `pod ${placeOf(key).name} would not start again after saving its data`;
      throw new KindredError("INVALID_ARGUMENT", message, {
        remedy:
          "Give it the restartPolicy Always, or let it finish, or leave its namespace out of --restart.",
      });
    }
    uids.push(uid);
  }
  if (uids.length === 0) return [];
  const stopped = await mapConcurrently(nodes, (node, signal) => restartGently(node, uids, { signal }), {
    signal: options.signal,
  });
  return stopped.flat().map(({ id }) => id);
}
