import { isDeepStrictEqual } from "node:util";
import type { Config, NodeConfig, NodeRole } from "../../contract/config.ts";
import { containerName } from "../../contract/names.ts";
import type { Limits } from "../../contract/provider/index.ts";
import { withoutAddonPorts } from "../../plan/addons.ts";
import { configOfNode, limitsOf, ownSettings } from "../../plan/nodes.ts";
import type { HookScope } from "../context/addons.ts";
import type { Members } from "../cluster/members.ts";
import { Context } from "../context/context.ts";

/** The config that a user would give to make the cluster as it is now, after changes of its nodes and ports. */
export async function currentConfig(hookScope: Omit<HookScope, "emit">, members: Members): Promise<Config> {
  const { scope, provider, record, signal } = hookScope;
  const context = new Context({ ...hookScope, emit: () => undefined });
  const engine = await provider.info({ signal });
  const config = withoutAddonPorts(scope.addons, record.config, engine);
  const { resources: given = {}, ...extensions } = config.extensions;
  const resources: Record<string, Limits> = Object.fromEntries(
    Object.entries(given).filter(([key]) => key === "worker" || key === "control-plane"),
  );
  const byRole = { ...config, extensions: { ...extensions, resources: { ...resources } } };

  const counts = { "control-plane": 0, worker: 0 };
  const ordered = members.nodes.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  const nodes = ordered.map((member): NodeConfig => {
    const role = member.role as NodeRole;
    const { name, limits, ...node } = configOfNode(config.cluster, {
      name: member.name,
      role,
      ...ownSettings(member.container.labels),
    });
    // A new cluster's nodes are numbered without gaps.
    const newName = containerName(config.cluster.name, role, ++counts[role]);
    if (limits && !isDeepStrictEqual(limits, limitsOf(byRole, { ...node, name })))
      resources[newName] = limits;
    return node;
  });
  let current: Config = {
    cluster: { ...config.cluster, nodes },
    extensions: { ...extensions, ...(Object.keys(resources).length > 0 && { resources }) },
  };
  const names = ordered.map(({ name }) => name);
  for (const hooks of await scope.features())
    current = (await hooks.describeConfig?.(context, current, names)) ?? current;
  return current;
}
