import type { Addon } from "../../contract/addon.ts";
import { activeAddons, addonContext, nodeSettings } from "../../parts/addon-hooks.ts";
import { endpointHost, type NamedNode, needsBalancer } from "../../contract/names.ts";
import { type ClusterRecord, recordFile } from "../../parts/cluster/record.ts";
import type { ClusterAccess, NodeFile } from "../../contract/cluster.ts";
import { ignoring, KindredError } from "../../base/errors.ts";
import type { KubeadmInput } from "../../plan/kubeadm/generate.ts";
import { planKubeadm } from "../../plan/kubeadm/plan.ts";
import { podPatchFiles } from "../../plan/kubeadm/pod-patches.ts";
import { serializeDocuments } from "../../plan/kubeadm/serialize.ts";
import { type KubernetesVersion, parseKubernetesVersion } from "../../plan/kubeadm/version.ts";
import type { Emit } from "../../base/events.ts";
import { planNodeContainer } from "../../plan/containers.ts";
import { mapConcurrently } from "../../base/steps/concurrency.ts";
import { optionally } from "../../base/steps/optional.ts";
import { waitForBoot } from "../../parts/node/boot-gate.ts";
import {
  adaptContainerdToHost,
  applyContainerdPatches,
  type ContainerdPatches,
  restartContainerd,
} from "../../parts/node/containerd.ts";
import { setting } from "../../parts/node/kubeadm-settings.ts";
import { inspectContainer, nodeHandle, type NodeHandle } from "../../parts/node/handle.ts";
import { notANodeImage } from "../../parts/node/image-contract.ts";
import { createContainer, type Placement } from "./placement.ts";
import { signServingCertificates } from "../speedups/serving-certificates.ts";
import type { Session } from "../../parts/node/exec-multiplexer.ts";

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
  /** What the documents were planned from. */
  readonly kubeadmInput: KubeadmInput;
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
  return { config, handle: nodeHandle(provider, await inspectContainer(provider, id, options), { session }) };
}

/** Writes a started node's files, and resolves once it has booted and is ready for kubeadm. */
export async function prepareNode(
  setup: Provisioning,
  node: StartedNode,
  options: ProvisionOptions,
): Promise<PreparedNode> {
  const { handle } = node;
  const { plain } = setup.record.config.extensions;
  let prepared: PreparedNode | undefined;
  const configureEarly = async (signal: AbortSignal): Promise<void> => {
    const booting = nodeHandle(setup.provider, handle.container, { isBooting: true });
    prepared = { ...(await configure(setup, { ...node, handle: booting }, { ...options, signal })), handle };
  };
  await mapConcurrently(
    [
      (signal: AbortSignal) =>
        waitForBoot(setup.provider, handle.container, { signal, timeoutMs: setup.bootTimeoutMs }),
      async (signal: AbortSignal) => {
        if (!plain) await optionally("early-files", () => configureEarly(signal), { ...options, signal });
      },
    ],
    (task, signal) => task(signal),
    options,
  );
  prepared ??= await configure(setup, node, options);

  // Only now, since the image's entrypoint edits this file too.
  const patches = containerdPatches(setup);
  if (patches) await applyContainerdPatches(handle, patches, options);
  const adapted = await adaptContainerdToHost(handle, options);
  await Promise.all([
    (patches ?? adapted) && restartContainerd(handle, options),
    !plain && optionally("serving-certificates", () => signServingCertificates(handle, options), options),
  ]);

  for (const active of activeAddons(setup.addons, setup.record.config)) {
    await active.addon.checkNode?.(handle, addonContext(active, { ...setup, ...options }));
  }
  return prepared;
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
  const { plain } = record.config.extensions;
  const kubeadmInput = {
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
    plain,
  };
  const { documents, warnings } = planKubeadm(kubeadmInput);
  for (const message of warnings) options.emit({ type: "warning", message });
  const content = serializeDocuments(documents);
  const shown = content.replaceAll(token, "REDACTED");
  options.emit({ type: "debug", level: 2, message: `kubeadm config of node ${handle.name}:\n${shown}` });
  const prepared = { ...node, version, documents, kubeadmInput, imageFiles };
  const podPatches = podPatchFiles({
    isLoneControlPlane: !needsBalancer(record.config.cluster.nodes),
    etcd: setting(prepared, "ClusterConfiguration", "etcd"),
  });
  await handle.writeFiles(
    [
      { path: KUBEADM_CONFIG, content },
      recordFile(record),
      ...(plain ? [] : podPatches),
      ...setup.addonFiles,
    ],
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
