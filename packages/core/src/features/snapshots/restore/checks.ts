import type { Cancel } from "../../../base/cancel.ts";
import { KindredError } from "../../../base/errors.ts";
import { type NamedNode, networkName } from "../../../contract/names.ts";
import type { CreateOptions } from "../../../contract/operations.ts";
import type { EngineInfo, Provider } from "../../../contract/provider/index.ts";
import type { Call } from "../../../kernel/run/call.ts";
import { checkNewCluster } from "../../../kernel/commands/new-cluster.ts";
import { requireAddons } from "../../../kernel/context/addons.ts";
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
  call: Call,
  { name, manifest }: StoredSnapshot,
  replaced: Replaced | undefined,
): Promise<EngineInfo> {
  const { scope, provider } = call;
  const { config } = manifest.record;
  requireAddons(scope.addons, config);
  if (provider.name !== manifest.provider) {
    const message = `snapshot "${name}" was taken on ${manifest.provider}, and cannot be restored on ${provider.name}`;
    throw new KindredError("SNAPSHOT_MISMATCH", message, { remedy: `Pass --provider ${manifest.provider}.` });
  }
  const engine = await provider.info(call);
  await checkNewCluster(call.run, config, {
    engine,
    nodes: savedNodeConfigs(manifest),
    replaced: replaced?.ports,
  });
  for (const { address, hostPort: port, protocol } of manifest.ports ?? []) {
    if (protocol === "sctp" || replaced?.ports.some(({ hostPort }) => hostPort === port)) continue;
    const problem = await checkPort(
      { address, port, protocol: protocol === "udp" ? "UDP" : "TCP", setting: "" },
      engine,
    );
    if (problem?.status !== "failed") continue;
    throw new KindredError("PORT_IN_USE", problem.message, {
      remedy: "The snapshot has that port, so free it first.",
    });
  }
  return engine;
}

export function savedNodeConfigs({ nodes, record }: Manifest): NamedNode[] {
  return nodes.map((node) => configOfNode(record.config.cluster, node));
}

/** The archives hold only what differs from the image, so it must be the very same. */
export async function checkImages(
  provider: Provider,
  { name, manifest }: StoredSnapshot,
  options: Cancel,
): Promise<void> {
  const layersByImage = new Map(
    savedNodeConfigs(manifest).map(({ image }, index) => [image, manifest.nodes[index]?.imageLayers]),
  );
  for (const [image, layers] of layersByImage) {
    if ((await provider.images.inspect(image, options))?.layers.join() === layers?.join()) continue;
    throw new KindredError(
      "SNAPSHOT_MISMATCH",
      `image "${image}" has changed since snapshot "${name}" was taken`,
      {
        remedy:
          "Give the earlier image that name again, or create the cluster afresh and take a new snapshot.",
      },
    );
  }
}
