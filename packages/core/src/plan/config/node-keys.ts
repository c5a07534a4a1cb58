import { quote, suggest } from "../../base/wording.ts";
import type { ClusterConfig, NodeRole } from "../../contract/config.ts";
import { nameNodes } from "../../contract/names.ts";
import type { Place } from "./problems.ts";

const SHORT_NAME = /^(control-plane|worker)\d*$/;

/**
 * Reads a key of a map that is by role or by node. A node's name may leave out the cluster's, unless it would then be a
 * role. The result has it in full, and is `undefined` if an error was reported.
 */
export function resolveNodeKey(
  map: Place,
  key: string,
  cluster: ClusterConfig,
): { readonly name: string; readonly role: NodeRole } | undefined {
  const prefix = `${cluster.name}-`;
  const names = nameNodes(cluster.name, cluster.nodes).map(({ name }) => name);
  const isPrefixed = key.startsWith(prefix) && !SHORT_NAME.test(key);
  const [short, role] = SHORT_NAME.exec(isPrefixed ? key.slice(prefix.length) : key) ?? [];
  if (short === undefined) {
    const advice = suggest(key, ["control-plane", "worker", ...names]);
    map.key(key).error(`${quote(key)} is neither a role nor a node; ${advice}`);
    return undefined;
  }
  const name = key === role ? key : prefix + short;
  if (name !== role && !names.includes(name))
    map.key(key).warn(`there is no node ${quote(name)}, so this applies only if you add one`);
  return { name, role: role as NodeRole };
}
