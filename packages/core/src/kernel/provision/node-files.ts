// What kindred writes into a node: kubeadm's config, the record, and the files of the boot and of the features.
import type { Cancel } from "../../base/cancel.ts";
import { ignoring, KindredError } from "../../base/errors.ts";
import type { Addon } from "../../contract/addon.ts";
import type { ClusterRecord, NodeFile } from "../../contract/cluster.ts";
import { endpointHost, needsBalancer } from "../../contract/names.ts";
import type { EngineInfo } from "../../contract/provider/index.ts";
import { nodeSettings } from "../../plan/addons.ts";
import { type KubeadmInput, planKubeadm, serializeDocuments } from "../../plan/kubeadm/plan.ts";
import { podPatchFiles } from "../../plan/kubeadm/pod-patches.ts";
import { parseKubernetesVersion } from "../../plan/kubeadm/version.ts";
import { limitsOf } from "../../plan/nodes.ts";
import { BOOT_FILES } from "../boot/units.ts";
import { recordFile } from "../cluster/record.ts";
import type { Context } from "../context/context.ts";
import { type NodeHandle, notANodeImage } from "../node/handle.ts";
import { KUBEADM_CONFIG, type PreparedNode, setting, type StartedNode } from "../node/prepared.ts";

interface InCluster {
  readonly record: ClusterRecord;
  readonly engine: EngineInfo;
  /** The bootstrap token that nodes join with. */
  readonly token: string;
}

/** Plans a node's kubeadm documents, for the version that its image has. */
export async function planNode(
  context: Context,
  node: StartedNode,
  { record, engine, token }: InCluster,
): Promise<PreparedNode> {
  const { handle } = node;
  const imageFiles = await readImageFiles(handle, context);
  const version = parseKubernetesVersion(String(imageFiles.get("version")).trim());
  if (record.config.cluster.networking.ipFamily !== "ipv4" && handle.network.ipv6 === undefined) {
    throw new KindredError("NO_IPV6", `node "${handle.name}" got no IPv6 address`, {
      remedy: "Enable IPv6 on the engine's host, or use ipFamily ipv4.",
    });
  }
  const kubeadmInput = kubeadmInputOf({
    addons: context.scope.addons,
    providerName: context.provider.name,
    engine,
    record,
    node: node.config,
    version,
    addresses: handle.network,
    token,
  });
  const { documents, warnings } = planKubeadm(kubeadmInput);
  for (const message of warnings) context.emit({ type: "warning", message });
  const shown = serializeDocuments(documents).replaceAll(token, "REDACTED");
  context.emit({ type: "debug", level: 2, message: `kubeadm config of node ${handle.name}:\n${shown}` });
  return { ...node, version, documents, kubeadmInput, imageFiles };
}

export function kubeadmInputOf({
  addons,
  engine,
  record: { config },
  ...given
}: InCluster &
  Pick<KubeadmInput, "providerName" | "node" | "version" | "addresses"> & {
    readonly addons: readonly Addon[];
  }): KubeadmInput {
  const { cluster, extensions } = config;
  const limits = limitsOf(config, given.node);
  return {
    ...given,
    cluster,
    endpointHost: endpointHost(cluster.name, cluster.nodes),
    rootless: engine.rootless,
    cgroupVersion: engine.cgroupVersion,
    kubeletArgs: nodeSettings(addons, config).kubeletArgs,
    limited: limits && { limits, machine: engine },
    engineHost: engine.host,
    plain: extensions.plain,
    apiOnly: extensions.apiOnly,
  };
}

/** The files that a node keeps for good, but for the addons'. */
export async function ownNodeFiles(
  context: Context,
  node: PreparedNode,
  record: ClusterRecord,
): Promise<NodeFile[]> {
  const { cluster, extensions } = record.config;
  const podPatches = podPatchFiles({
    version: node.version,
    isLoneControlPlane: !needsBalancer(cluster.nodes),
    etcd: setting(node, "ClusterConfiguration", "etcd"),
  });
  const featureFiles = await context.hooks((hooks) => hooks.nodeFiles?.(node.config));
  return [
    { path: KUBEADM_CONFIG, content: serializeDocuments(node.documents) },
    recordFile(record),
    ...(extensions.plain ? [] : [...podPatches, ...BOOT_FILES]),
    ...featureFiles.flat(),
  ];
}

async function readImageFiles(node: NodeHandle, options: Cancel): Promise<Map<string, Buffer>> {
  const files = await node.readDirectory("/kind", options).catch(ignoring("NOT_FOUND"));
  if (files?.has("version")) return files;
  throw notANodeImage(node, "/kind/version");
}
