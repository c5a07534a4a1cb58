import { isDeepStrictEqual } from "node:util";
import type { CallOptions } from "../../base/events.ts";
import { inNumericOrder } from "../../base/order.ts";
import type { ClusterAccess, ClusterRecord } from "../../contract/cluster.ts";
import type { Config, NodeConfig, NodeRole } from "../../contract/config.ts";
import { containerName } from "../../contract/names.ts";
import type { ExportedConfig } from "../../contract/operations.ts";
import type { Limits } from "../../contract/provider/index.ts";
import { withoutAddonPorts } from "../../plan/addons.ts";
import { configDocuments } from "../../plan/config/to-documents.ts";
import { configOfNode, limitsOf, ownSettings } from "../../plan/nodes.ts";
import { findMembers, type Members, requireRecord } from "../cluster/members.ts";
import { requireAddons } from "../context/addons.ts";
import { type Context, contextOf, type Scope } from "../context/context.ts";
import { hideSecrets } from "../logs/secrets.ts";
import type { NodeHandle } from "../node/handle.ts";

export async function exportConfig(
  cluster: ClusterAccess,
  scope: Scope,
  options: CallOptions,
): Promise<ExportedConfig> {
  const context = await contextOf(cluster, scope, options);
  const members = await findMembers(context.provider, cluster.name, context);
  const record = await requireRecord(cluster.name, members, { signal: context.signal, purpose: "print it" });
  requireAddons(scope.addons, record.config);

  const withSecrets = configDocuments(await currentConfig(context, members, record));
  const documents = hideSecrets(withSecrets);
  return { documents, redacted: !isDeepStrictEqual(documents, withSecrets) };
}

/** The config that a user would give to make the cluster as it is now, after all changes since its create. */
export async function currentConfig(
  context: Context,
  members: Members,
  record: ClusterRecord,
): Promise<Config> {
  const given = withoutAddonPorts(context.scope.addons, record.config, await context.provider.info(context));
  const nodes = members.nodes.toSorted((a, b) => inNumericOrder(a.name, b.name));
  const names = nodes.map(({ name }) => name);
  let config = withNodes(given, nodes);
  for (const hooks of await context.scope.features())
    config = (await hooks.describeConfig?.(context, config, names)) ?? config;
  return config;
}

/** Puts these nodes, with their own images and limits, in the place of the config's. */
function withNodes(config: Config, members: readonly NodeHandle[]): Config {
  const { resources: given = {}, ...extensions } = config.extensions;
  const resources: Record<string, Limits> = Object.fromEntries(
    Object.entries(given).filter(([key]) => key === "worker" || key === "control-plane"),
  );
  const byRole = { ...config, extensions: { ...extensions, resources: { ...resources } } };

  const counts = { "control-plane": 0, worker: 0 };
  const nodes = members.map((member): NodeConfig => {
    const role = member.role as NodeRole;
    const own = { name: member.name, role, ...ownSettings(member.container.labels) };
    const { name, limits, ...node } = configOfNode(config.cluster, own);
    // A new cluster's nodes are numbered without gaps.
    const newName = containerName(config.cluster.name, role, ++counts[role]);
    if (limits && !isDeepStrictEqual(limits, limitsOf(byRole, { ...node, name })))
      resources[newName] = limits;
    return node;
  });
  return {
    cluster: { ...config.cluster, nodes },
    extensions: { ...extensions, ...(Object.keys(resources).length > 0 && { resources }) },
  };
}
