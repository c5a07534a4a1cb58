import { quote, suggest } from "../../base/wording.ts";
import type { ClusterConfig, NodeRole } from "../../contract/config.ts";
import { nameNodes } from "../../contract/names.ts";
import type { Limits } from "../../contract/provider/index.ts";
import { extensionShape } from "./extension-fields.ts";
import type { Place } from "./problems.ts";
import { whyTooSmall } from "./quantities.ts";

/** A node's name may leave out the cluster's, unless it would then be a role. The result has it in full. */
export function resolveResources(place: Place, cluster: ClusterConfig): Record<string, Limits> {
  const prefix = `${cluster.name}-`;
  const names = nameNodes(cluster.name, cluster.nodes).map(({ name }) => name);
  const resources: Record<string, Limits> = {};
  for (const [key, fields] of Object.entries(extensionShape.resources.read(place) ?? {})) {
    const unprefixed = key.startsWith(prefix) && !/^(control-plane|worker)\d*$/.test(key);
    const [short, role] =
      /^(control-plane|worker)\d*$/.exec(unprefixed ? key.slice(prefix.length) : key) ?? [];
    if (short === undefined) {
      const advice = suggest(key, ["control-plane", "worker", ...names]);
      place.key(key).error(`${quote(key)} is neither a role nor a node; ${advice}`);
      continue;
    }
    const name = key === role ? key : prefix + short;
    if (name !== role && !names.includes(name))
      place.key(key).warn(`there is no node ${quote(name)}, so this applies only if you add one`);
    const { cpus, memory: memoryBytes } = fields ?? {};
    const limits = { ...(cpus !== undefined && { cpus }), ...(memoryBytes !== undefined && { memoryBytes }) };
    const fault = whyTooSmall(limits, role as NodeRole);
    if (fault !== undefined) place.at(key).error(fault);
    resources[name] = { ...resources[name], ...limits };
  }
  return resources;
}
