import type { Cancel } from "../base/cancel.ts";
import { ignoring } from "../base/errors.ts";
import { mapConcurrently } from "../base/steps/concurrency.ts";
import { OWNER_LABEL } from "../contract/names.ts";
import type { ContainerSummary, Provider } from "../contract/provider/index.ts";
import { type HookScope, runHooks } from "../parts/addon-hooks.ts";
import { removeIfUnused } from "../parts/network/ensure.ts";
import { quiesceNodes } from "../parts/node/quiesce.ts";

const REMOVALS_AT_ONCE = 16;

export function removeAddons(hookScope: HookScope): Promise<void> {
  return runHooks(hookScope, (addon, context) => addon.remove?.(context), { couldNot: "remove" });
}

/** Removes containers of a cluster, with their volumes. */
export async function removeContainers(
  provider: Provider,
  containers: readonly ContainerSummary[],
  options: Cancel,
): Promise<void> {
  await quiesceNodes(provider, containers, options);
  await mapConcurrently(containers, ({ id }, signal) => provider.containers.remove(id, { signal }), {
    ...options,
    limit: REMOVALS_AT_ONCE,
  });
  await removeKindVolumes(provider, containers, options);
}

/** Removes the helper containers, volumes and networks that were made for a cluster. */
export async function removeOwned(
  provider: Provider,
  { cluster, network: networkName }: { readonly cluster: string; readonly network: string | undefined },
  options: Cancel,
): Promise<void> {
  // An empty label value would match every owner.
  if (cluster === "") return;
  const owned = { [OWNER_LABEL]: cluster };
  const [containers, volumes] = await Promise.all([
    provider.containers.list(owned, options),
    provider.volumes.list(owned, options),
  ]);
  await removeContainers(provider, containers, options);
  for (const { name } of volumes)
    await provider.volumes.remove(name, options).catch(ignoring("VOLUME_IN_USE"));

  // The last cluster to leave a network that kindred made removes it, whichever cluster it was made for.
  const used = networkName === undefined ? undefined : await provider.networks.inspect(networkName, options);
  const own = (await provider.networks.list?.(owned, options)) ?? [];
  const inherited = used?.labels[OWNER_LABEL] && !own.some(({ id }) => id === used.id) ? [used] : [];
  for (const network of [...own, ...inherited]) await removeIfUnused(provider, network, options);
}

/** On some engines kind gives a node a named volume, which it labels with the node's name. */
export async function removeKindVolumes(
  provider: Provider,
  nodes: readonly { readonly name: string }[],
  options: Cancel,
): Promise<void> {
  if (nodes.length === 0) return;
  for (const { name, labels } of await provider.volumes.list({}, options)) {
    if (!nodes.some((node) => labels[node.name] === "true")) continue;
    await provider.volumes.remove(name, options).catch(ignoring("VOLUME_IN_USE"));
  }
}
