import { hasCode, KindredError } from "../../../base/errors.ts";
import { type NamedNode, networkName } from "../../../contract/names.ts";
import type { CreateOptions } from "../../../contract/operations.ts";
import type { EngineInfo } from "../../../contract/provider/index.ts";
import { checkNewCluster, ensureImages } from "../../../kernel/commands/new-cluster.ts";
import { requireAddons } from "../../../kernel/context/addons.ts";
import type { Context } from "../../../kernel/context/context.ts";
import { checkPort } from "../../../kernel/host/ports.ts";
import { configOfNode } from "../../../plan/nodes.ts";
import type { Manifest } from "../store/manifest.ts";
import type { StoredSnapshot } from "../store/store.ts";
import type { Replaced } from "./replace.ts";

/** A snapshot fixes the cluster's name and shape, since its certificates and objects hold both. */
export function checkOptions({ name, manifest }: StoredSnapshot, options: CreateOptions): void {
  const { config, env } = manifest.record;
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
    ...(["config", "image", "kubernetesVersion", "workers", "controlPlanes"] as const).filter(
      (key) => options[key] !== undefined,
    ),
    ...(options.stopBeforeKubernetes ? ["stopBeforeKubernetes"] : []),
    ...Object.entries(options.nodeEnv ?? {}).flatMap(([name, value]) => (env[name] === value ? [] : name)),
    ...Object.keys(extensions),
    ...(changesNetwork ? ["network"] : []),
  ];
  if (conflict === undefined) return;
  const message = `a snapshot is restored as it was taken, so "${conflict}" cannot be set`;
  const remedy = "Leave it out. Nodes can be added and deleted afterwards.";
  throw new KindredError("INVALID_ARGUMENT", message, { remedy });
}

/** Refuses all that can be refused without reading the archives. */
export async function checkHost(
  context: Context,
  { name, manifest }: StoredSnapshot,
  replaced: Replaced | undefined,
): Promise<EngineInfo> {
  const { scope, provider } = context;
  const { config } = manifest.record;
  requireAddons(scope.addons, config);
  if (provider.name !== manifest.provider) {
    const message = `snapshot "${name}" was taken on ${manifest.provider}, and cannot be restored on ${provider.name}`;
    throw new KindredError("SNAPSHOT_MISMATCH", message, { remedy: `Pass --provider ${manifest.provider}.` });
  }
  const engine = await provider.info(context);
  const nodes = nodeConfigs(manifest);
  await checkNewCluster(context, config, { engine, nodes, replaced: replaced?.ports }).catch(offeringReplace);
  for (const { address, hostPort: port, protocol } of manifest.ports ?? []) {
    if (protocol === "sctp" || replaced?.ports.some(({ hostPort }) => hostPort === port)) continue;
    const wanted = { address, port, protocol: protocol === "udp" ? "UDP" : "TCP", setting: "" } as const;
    const problem = await checkPort(wanted, engine);
    if (problem?.status !== "failed") continue;
    const remedy = "The snapshot has that port, so free it first.";
    throw new KindredError("PORT_IN_USE", problem.message, { remedy });
  }
  return engine;
}

function offeringReplace(error: unknown): never {
  if (!hasCode(error, "CLUSTER_EXISTS")) throw error;
  const remedy = "Pass --replace to put the snapshot in its place.";
  throw new KindredError(error.code, error.message, { remedy });
}

/** The archives hold only what differs from the nodes' images, so those must be the very same. */
export async function ensureSameImages(context: Context, { name, manifest }: StoredSnapshot): Promise<void> {
  const nodes = nodeConfigs(manifest);
  await ensureImages(context, manifest.record.config, nodes);
  const layersByImage = new Map(nodes.map(({ image }, index) => [image, manifest.nodes[index]?.imageLayers]));
  for (const [image, layers] of layersByImage) {
    if ((await context.provider.images.inspect(image, context))?.layers.join() === layers?.join()) continue;
    const message = `image "${image}" has changed since snapshot "${name}" was taken`;
    const remedy =
      "Give the earlier image that name again, or create the cluster afresh and take a new snapshot.";
    throw new KindredError("SNAPSHOT_MISMATCH", message, { remedy });
  }
}

function nodeConfigs({ nodes, record }: Manifest): NamedNode[] {
  return nodes.map((node) => configOfNode(record.config.cluster, node));
}
