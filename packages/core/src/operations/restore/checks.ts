import { clusterExists, listClusters } from "../../parts/cluster/discovery.ts";
import { networkName } from "../../contract/names.ts";
import { preflight } from "../../parts/host/preflight.ts";
import { KindredError } from "../../base/errors.ts";
import { checkKubeconfig } from "../../parts/kubeconfig/files.ts";
import type { Scope } from "../../contract/scope.ts";
import type { CreateOptions } from "../../contract/api.ts";
import type { ProvisionOptions } from "../../lifecycle/provision/node.ts";
import { configOfNode } from "../../plan/node-template.ts";
import { requireAddons } from "../../lifecycle/resume/addons.ts";
import type { Cancel, EngineInfo, Provider } from "../../contract/provider/index.ts";
import type { StoredSnapshot } from "../../parts/snapshot-store/store.ts";

/** A snapshot fixes the cluster's name and shape, since its certificates and objects hold both. */
export function checkOptions({ name, manifest }: StoredSnapshot, options: CreateOptions): void {
  const { config } = manifest.record;
  if (options.name && options.name !== config.cluster.name) {
    throw new KindredError(
      "INVALID_ARGUMENT",
      `snapshot "${name}" is of cluster "${config.cluster.name}" and cannot be restored as "${options.name}", ` +
        "since its certificates and Nodes hold that name",
      { remedy: "Leave out --name." },
    );
  }
  const { network, ...extensions } = options.extensions ?? {};
  const changesNetwork =
    network !== undefined && (network as { name?: unknown }).name !== networkName(config);
  const [conflict] = [
    ...(["config", "image", "workers", "controlPlanes"] as const).filter((key) => options[key] !== undefined),
    ...Object.keys(extensions),
    ...(changesNetwork ? ["network"] : []),
  ];
  if (conflict === undefined) return;
  throw new KindredError(
    "INVALID_ARGUMENT",
    `a snapshot is restored as it was taken, so "${conflict}" cannot be set`,
    {
      remedy: "Leave it out. Nodes can be added and deleted afterwards.",
    },
  );
}

/** Refuses all that can be refused without reading the archives. */
export async function checkHost(
  { name, manifest }: StoredSnapshot,
  { scope, options }: { readonly scope: Scope; readonly options: CreateOptions },
  context: ProvisionOptions,
): Promise<{ provider: Provider; engine: EngineInfo }> {
  const { config } = manifest.record;
  requireAddons(scope.addons, config);
  if (options.kubeconfig !== false)
    await checkKubeconfig({ path: options.kubeconfig, env: scope.env }, context);
  const provider = await scope.provider({ signal: context.signal, onEvent: context.emit });
  if (provider.name !== manifest.provider) {
    const message = `snapshot "${name}" was taken on ${manifest.provider}, and cannot be restored on ${provider.name}`;
    throw new KindredError("SNAPSHOT_MISMATCH", message, { remedy: `Pass --provider ${manifest.provider}.` });
  }
  const [engine, clusters] = await Promise.all([provider.info(context), listClusters(provider, context)]);
  if (clusters.some((cluster) => cluster.name === config.cluster.name))
    throw clusterExists(config.cluster.name);
  const nodes = manifest.nodes.map((node) => configOfNode(config.cluster, node));
  await preflight({ config: { ...config, cluster: { ...config.cluster, nodes } }, engine, ...context });
  return { provider, engine };
}

/** The archives hold only what differs from the image, so it must be the very same. */
export async function checkImage(
  provider: Provider,
  { snapshot, image }: { readonly snapshot: StoredSnapshot; readonly image: string },
  options: Cancel,
): Promise<void> {
  const { nodes, record } = snapshot.manifest;
  const saved = nodes.find((node) => configOfNode(record.config.cluster, node).image === image);
  if ((await provider.images.inspect(image, options))?.layers.join() === saved?.imageLayers.join()) return;
  throw new KindredError(
    "SNAPSHOT_MISMATCH",
    `image "${image}" has changed since snapshot "${snapshot.name}" was taken`,
    {
      remedy: "Give the earlier image that name again, or create the cluster afresh and take a new snapshot.",
    },
  );
}
