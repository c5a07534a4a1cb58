import { activeAddons, addonContext } from "../parts/addon-hooks.ts";
import { ignoring, messageOf } from "../base/errors.ts";
import { removeFromKubeconfigs } from "../parts/kubeconfig/files.ts";
import { type CallOptions, type Emit, emitterOf } from "../base/events.ts";
import type { Scope } from "../contract/scope.ts";
import type { KubeconfigOptions } from "../contract/api.ts";
import { removeIfUnused } from "../parts/network/ensure.ts";
import { quiesceNodes } from "../parts/node/quiesce.ts";
import type { Cancel, ContainerSummary, Provider } from "../contract/provider/index.ts";
import { mapConcurrently } from "../base/steps/concurrency.ts";
import { listContainers } from "../parts/cluster/members.ts";
import { DEFAULT_NETWORK_NAME, OWNER_LABEL } from "../contract/names.ts";
import { type ClusterRecord, readRecord } from "../parts/cluster/record.ts";
import type { ClusterAccess } from "../contract/cluster.ts";

const REMOVALS_AT_ONCE = 16;

export async function deleteCluster(
  cluster: ClusterAccess,
  scope: Scope,
  options: CallOptions & KubeconfigOptions,
): Promise<string[]> {
  const { signal, kubeconfig } = options;
  const emit = emitterOf(options);
  const provider = await scope.provider(options);
  const nodes = await listContainers(provider, cluster.name, { signal });

  const holder = nodes.find(({ role }) => role !== "external-load-balancer");
  if (holder && scope.addons.length > 0) {
    // Whatever state a cluster is in, it must be possible to delete it.
    const record = await readRecord(holder, { signal }).catch(() => undefined);
    if (record) await removeAddons(cluster, scope, { record, signal, emit });
  }
  await removeContainers(
    provider,
    nodes.map(({ container }) => container),
    { signal },
  );
  await removeOwned(provider, { cluster: cluster.name, network: holder?.network.name }, { signal });
  await removeKindVolumes(provider, nodes, { signal });
  // Last, so that a kubeconfig that cannot be changed does not keep the nodes alive.
  if (kubeconfig !== false)
    await removeFromKubeconfigs(cluster.name, { path: kubeconfig, env: scope.env }, { signal });
  return nodes.map(({ name }) => name);
}

export async function removeAddons(
  cluster: ClusterAccess,
  scope: Scope,
  options: Cancel & { readonly record: ClusterRecord; readonly emit: Emit },
): Promise<void> {
  const provider = await scope.provider(options);
  for (const active of activeAddons(scope.addons, options.record.config)) {
    await active.addon
      .remove?.(addonContext(active, { ...options, cluster, provider }))
      .catch((error: unknown) => {
        options.signal?.throwIfAborted();
        options.emit({
          type: "warning",
          message: `Could not remove ${active.addon.key}: ${messageOf(error)}`,
        });
      });
  }
}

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
}

/** Removes the helper containers, volumes and network that were made for a cluster. */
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
  for (const { name } of volumes) await provider.volumes.remove(name, options);
  if (networkName === undefined || networkName === DEFAULT_NETWORK_NAME) return;
  const network = await provider.networks.inspect(networkName, options);
  if (network?.labels[OWNER_LABEL] === cluster) await removeIfUnused(provider, network, options);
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
