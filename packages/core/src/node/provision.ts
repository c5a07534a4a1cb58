import { activeAddons, addonContext, nodeSettings } from "../addons/hooks.ts";
import type { Addon } from "../addons/contract.ts";
import { endpointHost, type NamedNode, needsBalancer } from "../cluster/names.ts";
import { type ClusterRecord, recordFile } from "../cluster/record.ts";
import type { ClusterAccess, NodeFile } from "../cluster/types.ts";
import { ignoring, KindredError } from "../errors.ts";
import { planKubeadm, serializeDocuments } from "../kubeadm/plan.ts";
import { podPatchFiles } from "../kubeadm/pod-patches.ts";
import { type KubernetesVersion, parseKubernetesVersion } from "../kubeadm/version.ts";
import type { Emit } from "../library/events.ts";
import { planNodeContainer } from "../plan/containers.ts";
import { waitForBoot } from "./boot-gate.ts";
import {
  adaptContainerdToHost,
  applyContainerdPatches,
  type ContainerdPatches,
  restartContainerd,
} from "./containerd.ts";
import { setting } from "./documents.ts";
import { inspectContainer, nodeHandle, type NodeHandle } from "./handle.ts";
import { notANodeImage } from "./image-contract.ts";
import { createContainer, type Placement } from "./placement.ts";
import { signServingCertificates } from "./serving-certificates.ts";
import type { Session } from "./session.ts";

export const KUBEADM_CONFIG = "/kind/kubeadm.conf";

/** What all the new nodes of one cluster share. */
export interface Provisioning extends Placement {
  readonly cluster: ClusterAccess;
  readonly record: ClusterRecord;
  readonly addons: readonly Addon[];
  readonly addonFiles: readonly NodeFile[];
  /** The bootstrap token that nodes join with. */
  readonly token: string;
  readonly bootTimeoutMs?: number | undefined;
}

export interface ProvisionOptions {
  readonly signal: AbortSignal;
  readonly emit: Emit;
}

/** A node whose container has been started, and may still be booting. */
export interface StartedNode {
  readonly config: NamedNode;
  readonly handle: NodeHandle;
}

/** A node that has booted, and holds all that kubeadm needs. */
export interface PreparedNode extends StartedNode {
  readonly version: KubernetesVersion;
  readonly documents: readonly Record<string, unknown>[];
  /** The files that the image ships under /kind. */
  readonly imageFiles: ReadonlyMap<string, Buffer>;
}

export function createNode(
  setup: Provisioning,
  config: NamedNode,
  options: ProvisionOptions,
): Promise<string> {
  return createContainer(setup, planNodeContainer(setup.record, config), options);
}

/** Starts a node that `createNode` made. */
export async function startNode(
  { provider }: Provisioning,
  { id, config, session }: { readonly id: string; readonly config: NamedNode; readonly session?: Session },
  options: ProvisionOptions,
): Promise<StartedNode> {
  await provider.containers.start(id, options);
  return { config, handle: nodeHandle(provider, await inspectContainer(provider, id, options), session) };
}

/** Writes a started node's files while it boots, and resolves once it is ready for kubeadm. */
export async function prepareNode(
  setup: Provisioning,
  node: StartedNode,
  options: ProvisionOptions,
): Promise<PreparedNode> {
  const { handle } = node;
  const boot = waitForBoot(setup.provider, handle.container, { ...options, timeoutMs: setup.bootTimeoutMs });
  const [booted, configured] = await Promise.allSettled([boot, configure(setup, node, options)]);
  // A failed boot explains any other failure.
  if (booted.status === "rejected") throw booted.reason;
  if (configured.status === "rejected") throw configured.reason;

  // Only now, since the image's entrypoint edits this file too.
  const patches = containerdPatches(setup);
  if (patches) await applyContainerdPatches(handle, patches, options);
  const adapted = await adaptContainerdToHost(handle, options);
  await Promise.all([
    (patches ?? adapted) && restartContainerd(handle, options),
    signServingCertificates(handle, options),
  ]);

  for (const active of activeAddons(setup.addons, setup.record.config)) {
    await active.addon.checkNode?.(handle, addonContext(active, { ...setup, ...options }));
  }
  return configured.value;
}

async function configure(
  setup: Provisioning,
  node: StartedNode,
  options: ProvisionOptions,
): Promise<PreparedNode> {
  const { record, engine, token } = setup;
  const { cluster } = record.config;
  const { handle } = node;
  const imageFiles = await readImageFiles(handle, options);
  const version = parseKubernetesVersion(String(imageFiles.get("version")).trim());
  if (cluster.networking.ipFamily !== "ipv4" && handle.network.ipv6 === undefined) {
    throw new KindredError("NO_IPV6", `node "${handle.name}" got no IPv6 address`, {
      remedy: "Enable IPv6 on the engine's host, or use ipFamily ipv4.",
    });
  }
  const { documents, warnings } = planKubeadm({
    cluster,
    node: node.config,
    version,
    token,
    providerName: setup.provider.name,
    endpointHost: endpointHost(cluster.name, cluster.nodes),
    addresses: handle.network,
    rootless: engine.rootless,
    cgroupVersion: engine.cgroupVersion,
    kubeletArgs: nodeSettings(setup.addons, record.config).kubeletArgs,
  });
  for (const message of warnings) options.emit({ type: "warning", message });
  const content = serializeDocuments(documents);
  const shown = content.replaceAll(token, "REDACTED");
  options.emit({ type: "debug", level: 2, message: `kubeadm config of node ${handle.name}:\n${shown}` });
  const prepared = { ...node, version, documents, imageFiles };
  const podPatches = podPatchFiles({
    isLoneControlPlane: !needsBalancer(record.config.cluster.nodes),
    etcd: setting(prepared, "ClusterConfiguration", "etcd"),
  });
  await handle.writeFiles(
    [{ path: KUBEADM_CONFIG, content }, recordFile(record), ...podPatches, ...setup.addonFiles],
    options,
  );
  return prepared;
}

async function readImageFiles(node: NodeHandle, options: ProvisionOptions): Promise<Map<string, Buffer>> {
  const files = await node.readDirectory("/kind", options).catch(ignoring("NOT_FOUND"));
  if (files?.has("version")) return files;
  throw notANodeImage(node, "/kind/version");
}

function containerdPatches({ addons, record: { config } }: Provisioning): ContainerdPatches | undefined {
  const merge = [
    ...nodeSettings(addons, config).containerdConfigPatches,
    ...config.cluster.containerdConfigPatches,
  ];
  const json = config.cluster.containerdConfigPatchesJSON6902;
  return merge.length + json.length === 0 ? undefined : { merge, json };
}
