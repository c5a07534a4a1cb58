// From a node's config to a booted container that holds all that kubeadm needs.
import type { Cancel } from "../../base/cancel.ts";
import { ignoring, KindredError } from "../../base/errors.ts";
import type { ClusterRecord, NodeFile } from "../../contract/cluster.ts";
import { endpointHost, needsBalancer } from "../../contract/names.ts";
import { addonImages, nodeSettings } from "../../plan/addons.ts";
import { namedHostPorts, planNodeContainer } from "../../plan/containers.ts";
import { planKubeadm, serializeDocuments } from "../../plan/kubeadm/plan.ts";
import { certificateDirectoryOf, podPatchFiles, SELF_SIGNING } from "../../plan/kubeadm/pod-patches.ts";
import { parseKubernetesVersion } from "../../plan/kubeadm/version.ts";
import { limitsOf } from "../../plan/nodes.ts";
import { recordFile } from "../cluster/record.ts";
import { forEachAddon } from "../context/addons.ts";
import type { Run } from "../context/context.ts";
import { waitForBoot } from "../node/boot-gate.ts";
import {
  adaptContainerdToHost,
  applyContainerdPatches,
  type ContainerdPatches,
  restartContainerd,
} from "../node/containerd.ts";
import {
  type HandleOptions,
  inspectContainer,
  nodeHandle,
  type NodeHandle,
  notANodeImage,
} from "../node/handle.ts";
import { newBootstrapToken } from "../node/kubeadm.ts";
import {
  KUBEADM_CONFIG,
  plannedNodeName,
  type PreparedNode,
  setting,
  type StartedNode,
} from "../node/prepared.ts";
import { repairProxyVariables } from "../node/services.ts";
import { sparingMounts } from "../node/user-mounts.ts";
import { createContainer, type Placement } from "./containers.ts";
import sign from "./scripts/sign-certificates.sh";

/** What all the new nodes of one cluster share. */
export interface NodeSetup extends Placement {
  readonly record: ClusterRecord;
  readonly addonFiles: readonly NodeFile[];
  /** The bootstrap token that nodes join with. */
  readonly token: string;
  readonly bootTimeoutMs?: number | undefined;
}

export function newNodeSetup(given: Omit<NodeSetup, "token" | "namedPorts">): NodeSetup {
  return { ...given, token: newBootstrapToken(), namedPorts: namedHostPorts(given.record.config) };
}

/** Creates a node's container and starts it. Rejects with `NAME_IN_USE` if its name is taken. */
export async function startNode(
  run: Run,
  { multiplexer, ...node }: Omit<StartedNode, "handle"> & HandleOptions,
  setup: NodeSetup,
): Promise<StartedNode> {
  const { provider } = run;
  const id = await createContainer(run, planNodeContainer(setup.record, node.config), setup);
  await provider.containers.start(id, { signal: run.signal });
  return {
    ...node,
    handle: nodeHandle(provider, await inspectContainer(provider, id, run), { multiplexer }),
  };
}

/** Writes a started node's files, and resolves once it has booted and is ready for kubeadm. */
export async function prepareNode(run: Run, node: StartedNode, setup: NodeSetup): Promise<PreparedNode> {
  const { handle } = node;
  const { record, bootTimeoutMs } = setup;
  const { plain } = record.config.extensions;
  const booting = { ...node, handle: nodeHandle(run.provider, handle.container, { isBooting: true }) };
  const [, early] = await run.all(
    ({ provider, signal }) => waitForBoot(provider, handle.container, { signal, timeoutMs: bootTimeoutMs }),
    (run) => (plain ? undefined : run.optional("early-files", (run) => writeFiles(run, booting, setup))),
  );
  const prepared = early ?? (await writeFiles(run, node, setup));

  // containerd's config is changed only now, since the image's entrypoint edits it too.
  const writer = sparingMounts(handle, node.config.extraMounts);
  const patches = containerdPatches(run, record);
  if (patches) await applyContainerdPatches(run, writer, patches);
  const adapted = await adaptContainerdToHost(run, writer);
  const proxied = await repairProxyVariables(writer, record.env, run);
  const features = await run.hooks((hooks) => hooks.configureNode?.(run, writer, record));
  const needsRestart =
    patches !== undefined || adapted || proxied || features.some((each) => each.restartContainerd);
  await run.all(
    (run) => needsRestart && restartContainerd(handle, run),
    (run) => !plain && run.optional("serving-certificates", (run) => signServingCertificates(handle, run)),
  );

  await forEachAddon(run, record, (addon, given) => addon.checkNode?.(writer, given), { onUndo: run.onUndo });
  const name = plannedNodeName(prepared);
  return { ...prepared, handle: { ...handle, kubernetesName: () => Promise.resolve(name) } };
}

/** Tells the features of nodes that have been prepared. */
export async function announceNodes(
  run: Run,
  nodes: readonly NodeHandle[],
  record: ClusterRecord,
): Promise<void> {
  if (nodes.length > 0) await run.hooks((hooks) => hooks.nodesAdded?.(run, { nodes, record }));
}

export function loadAddonImages(
  run: Run,
  nodes: readonly NodeHandle[],
  { record, engine }: NodeSetup,
): Promise<void> {
  const sources = addonImages(run.scope.addons, record.config, engine);
  return loadImages(run, nodes, { title: "Loading the addons' images", sources });
}

export async function loadImages(
  run: Run,
  nodes: readonly NodeHandle[],
  { title, sources }: { readonly title: string; readonly sources: readonly string[] },
): Promise<void> {
  if (sources.length === 0) return;
  await run.step(title, async (run) =>
    (await import("../images/provide.ts")).provideImages(run, nodes, { engine: run.provider, sources }),
  );
}

async function writeFiles(run: Run, node: StartedNode, setup: NodeSetup): Promise<PreparedNode> {
  const { record, engine, token } = setup;
  const { cluster } = record.config;
  const { handle } = node;
  const imageFiles = await readImageFiles(handle, run);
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
    providerName: run.provider.name,
    endpointHost: endpointHost(cluster.name, cluster.nodes),
    addresses: handle.network,
    rootless: engine.rootless,
    cgroupVersion: engine.cgroupVersion,
    kubeletArgs: nodeSettings(run.scope.addons, record.config).kubeletArgs,
    limited: limits && { limits, machine: engine },
    engineHost: engine.host,
    plain,
  };
  const { documents, warnings } = planKubeadm(kubeadmInput);
  for (const message of warnings) run.emit({ type: "warning", message });
  const content = serializeDocuments(documents);
  const shown = content.replaceAll(token, "REDACTED");
  run.emit({ type: "debug", level: 2, message: `kubeadm config of node ${handle.name}:\n${shown}` });
  const prepared = { ...node, version, documents, kubeadmInput, imageFiles };
  const podPatches = podPatchFiles({
    version,
    isLoneControlPlane: !needsBalancer(cluster.nodes),
    etcd: setting(prepared, "ClusterConfiguration", "etcd"),
  });
  const featureFiles = await run.hooks((hooks) => hooks.nodeFiles?.(node.config));
  await sparingMounts(handle, node.config.extraMounts).writeFiles(
    [
      { path: KUBEADM_CONFIG, content },
      recordFile(record),
      ...(plain ? [] : podPatches),
      ...featureFiles.flat(),
      ...setup.addonFiles,
    ],
    run,
  );
  return prepared;
}

/**
 * The kubelet, controller manager and scheduler each begin by making two RSA keys for a self-signed
 * certificate, unless they find one. In an image without openssl, they still do.
 */
async function signServingCertificates(node: NodeHandle, options: Cancel): Promise<void> {
  const components = node.role === "control-plane" ? SELF_SIGNING : [];
  const certificates = [
    ["/var/lib/kubelet/pki/kubelet", "kubelet", `DNS:${node.name}`],
    ...components.map((name) => [
      `${certificateDirectoryOf(name)}/${name}`,
      "localhost",
      "DNS:localhost,IP:127.0.0.1",
    ]),
  ];
  await node.run({ argv: ["sh", "-c", sign, "sign-certificates", ...certificates.flat()] }, options);
}

async function readImageFiles(node: NodeHandle, options: Cancel): Promise<Map<string, Buffer>> {
  const files = await node.readDirectory("/kind", options).catch(ignoring("NOT_FOUND"));
  if (files?.has("version")) return files;
  throw notANodeImage(node, "/kind/version");
}

function containerdPatches(
  { scope: { addons } }: Run,
  { config }: ClusterRecord,
): ContainerdPatches | undefined {
  const merge = [
    ...nodeSettings(addons, config).containerdConfigPatches,
    ...config.cluster.containerdConfigPatches,
  ];
  const json = config.cluster.containerdConfigPatchesJSON6902;
  return merge.length + json.length === 0 ? undefined : { merge, json };
}
