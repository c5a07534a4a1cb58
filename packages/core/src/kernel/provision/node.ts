import { ignoring, KindredError } from "../../base/errors.ts";
import type { Reporting } from "../../base/events.ts";
import { mapConcurrently } from "../../base/concurrency.ts";
import { optionally } from "../../base/steps/optional.ts";
import type { StepContext } from "../../base/steps/runner.ts";
import type { ClusterAccess, ClusterRecord, NodeFile } from "../../contract/cluster.ts";
import { endpointHost, type NamedNode, needsBalancer } from "../../contract/names.ts";
import type { Scope } from "../context/context.ts";
import { runHooks } from "../context/addons.ts";
import { recordFile } from "../cluster/record.ts";
import { waitForBoot } from "../node/boot-gate.ts";
import {
  adaptContainerdToHost,
  applyContainerdPatches,
  type ContainerdPatches,
  restartContainerd,
} from "../node/containerd.ts";
import { type HandleOptions, inspectContainer, nodeHandle, type NodeHandle } from "../node/handle.ts";
import { hostNameFiles } from "../../features/host-name/nodes.ts";
import { notANodeImage } from "../node/image-contract.ts";
import { plannedNodeName, setting } from "../node/kubeadm-settings.ts";
import { KUBEADM_CONFIG, type PreparedNode, type StartedNode } from "../node/prepared.ts";
import { repairProxyVariables } from "../node/proxy.ts";
import { sparingMounts } from "../node/user-mounts.ts";
import { nodeSettings } from "../../plan/addons.ts";
import { planNodeContainer } from "../../plan/containers.ts";
import { planKubeadm, serializeDocuments } from "../../plan/kubeadm/plan.ts";
import { podPatchFiles } from "../../plan/kubeadm/pod-patches.ts";
import { parseKubernetesVersion } from "../../plan/kubeadm/version.ts";
import { limitsOf } from "../../plan/node-limits.ts";
import { signServingCertificates } from "../speedups/serving-certificates.ts";
import { createContainer, type Placement } from "./placement.ts";

/** What all the new nodes of one cluster share. */
export interface Provisioning extends Placement {
  readonly scope: Scope;
  readonly cluster: ClusterAccess;
  readonly record: ClusterRecord;
  readonly addonFiles: readonly NodeFile[];
  /** The bootstrap token that nodes join with. */
  readonly token: string;
  readonly bootTimeoutMs?: number | undefined;
}

export function createNode(setup: Provisioning, config: NamedNode, options: Reporting): Promise<string> {
  return createContainer(setup, planNodeContainer(setup.record, config), options);
}

/** Starts a node that `createNode` made. */
export async function startNode(
  { provider }: Provisioning,
  { id, multiplexer, ...node }: Omit<StartedNode, "handle"> & HandleOptions & { readonly id: string },
  options: Reporting,
): Promise<StartedNode> {
  await provider.containers.start(id, options);
  return {
    ...node,
    handle: nodeHandle(provider, await inspectContainer(provider, id, options), { multiplexer }),
  };
}

/** Writes a started node's files, and resolves once it has booted and is ready for kubeadm. */
export async function prepareNode(
  setup: Provisioning,
  node: StartedNode,
  options: StepContext,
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
  const writer = sparingMounts(handle, node.config.extraMounts);
  const patches = containerdPatches(setup);
  if (patches) await applyContainerdPatches(writer, patches, options);
  const adapted = await adaptContainerdToHost(writer, options);
  const proxied = await repairProxyVariables(writer, setup.record.env, options);
  const { certificates } = setup.record;
  if (certificates)
    await (await import("../../kernel/node/trust.ts")).trustCertificates(writer, certificates, options);
  await Promise.all([
    (patches !== undefined || adapted || proxied || certificates !== undefined) &&
      restartContainerd(handle, options),
    !plain && optionally("serving-certificates", () => signServingCertificates(handle, options), options),
  ]);

  const hookScope = { ...setup, ...options, onUndo: options.onRollback };
  await runHooks(hookScope, (addon, context) => addon.checkNode?.(writer, context));
  const name = plannedNodeName(prepared);
  return { ...prepared, handle: { ...handle, kubernetesName: () => Promise.resolve(name) } };
}

async function configure(setup: Provisioning, node: StartedNode, options: Reporting): Promise<PreparedNode> {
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
  const limits = limitsOf(record.config, node.config);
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
    kubeletArgs: nodeSettings(setup.scope.addons, record.config).kubeletArgs,
    limited: limits && { limits, machine: engine },
    engineHost: engine.host,
    plain,
  };
  const { documents, warnings } = planKubeadm(kubeadmInput);
  for (const message of warnings) options.emit({ type: "warning", message });
  const content = serializeDocuments(documents);
  const shown = content.replaceAll(token, "REDACTED");
  options.emit({ type: "debug", level: 2, message: `kubeadm config of node ${handle.name}:\n${shown}` });
  const prepared = { ...node, version, documents, kubeadmInput, imageFiles };
  const podPatches = podPatchFiles({
    version,
    isLoneControlPlane: !needsBalancer(record.config.cluster.nodes),
    etcd: setting(prepared, "ClusterConfiguration", "etcd"),
  });
  await sparingMounts(handle, node.config.extraMounts).writeFiles(
    [
      { path: KUBEADM_CONFIG, content },
      recordFile(record),
      ...(plain ? [] : podPatches),
      ...hostNameFiles(node.config),
      ...setup.addonFiles,
    ],
    options,
  );
  return prepared;
}

async function readImageFiles(node: NodeHandle, options: Reporting): Promise<Map<string, Buffer>> {
  const files = await node.readDirectory("/kind", options).catch(ignoring("NOT_FOUND"));
  if (files?.has("version")) return files;
  throw notANodeImage(node, "/kind/version");
}

function containerdPatches({
  scope: { addons },
  record: { config },
}: Provisioning): ContainerdPatches | undefined {
  const merge = [
    ...nodeSettings(addons, config).containerdConfigPatches,
    ...config.cluster.containerdConfigPatches,
  ];
  const json = config.cluster.containerdConfigPatchesJSON6902;
  return merge.length + json.length === 0 ? undefined : { merge, json };
}
