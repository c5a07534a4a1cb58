// From a node's config to a booted container that holds all that kubeadm needs.
import type { Addon } from "../../contract/addon.ts";
import type { ClusterRecord, Node, NodeFile } from "../../contract/cluster.ts";
import type { Config } from "../../contract/config.ts";
import type { ContainerSpec } from "../../contract/provider/index.ts";
import { addonImages, nodeSettings } from "../../plan/addons.ts";
import { namedHostPorts, planNodeContainer } from "../../plan/containers.ts";
import { forEachAddon } from "../context/addons.ts";
import type { Run } from "../context/context.ts";
import { reservedAddresses } from "../network/fixed-address.ts";
import { waitForBoot } from "../node/boot-gate.ts";
import {
  adaptContainerdToHost,
  applyContainerdPatches,
  CONTAINERD_CONFIG,
  type ContainerdPatches,
  patchedContainerdConfig,
  restartContainerd,
  startContainerd,
} from "../node/containerd.ts";
import { type HandleOptions, inspectContainer, nodeHandle, type NodeHandle } from "../node/handle.ts";
import { newBootstrapToken } from "../node/kubeadm.ts";
import { plannedNodeName, type PreparedNode, type StartedNode } from "../node/prepared.ts";
import { repairProxyVariables } from "../node/services.ts";
import { liesInMount, sparingMounts } from "../node/user-mounts.ts";
import { createContainer, type Placement } from "./containers.ts";
import { ownNodeFiles, planNode } from "./node-files.ts";

/** What all the new nodes of one cluster share. */
export interface NodeSetup extends Placement {
  readonly record: ClusterRecord;
  readonly addonFiles: readonly NodeFile[];
  /** The bootstrap token that nodes join with. */
  readonly token: string;
  readonly bootTimeoutMs?: number | undefined;
}

export interface NewNode extends Omit<StartedNode, "handle"> {
  /** Further files, for its first boot alone. */
  readonly firstBootFiles?: ((node: PreparedNode) => Promise<NodeFile[]>) | undefined;
}

export interface BootingNode extends NewNode, StartedNode {
  /** Its plan, if its files went in before it started. */
  readonly planned?: PreparedNode | undefined;
}

export function newNodeSetup(given: Omit<NodeSetup, "token" | "namedPorts">): NodeSetup {
  return { ...given, token: newBootstrapToken(), namedPorts: namedHostPorts(given.record.config) };
}

/** Creates a node's container and starts it. Rejects with `NAME_IN_USE` if its name is taken. */
export async function startNode(
  run: Run,
  { multiplexer, ...node }: NewNode & Pick<HandleOptions, "multiplexer">,
  setup: NodeSetup,
): Promise<BootingNode> {
  const { provider } = run;
  let spec = planNodeContainer(setup.record, node.config);
  await run.hooks(async (hooks) => {
    spec = (await hooks.editNewNode?.(run, spec, setup.record)) ?? spec;
  });
  const id = await createContainer(run, spec, setup);
  const planned =
    setup.engine.capabilities.copiesWhileStopped && !setup.record.config.extensions.plain
      ? await run.optional("early-files", (run) => writeBeforeStart(run, { node, id, spec }, setup))
      : undefined;
  await provider.containers.start(id, { signal: run.signal });
  const handle = nodeHandle(provider, await inspectContainer(provider, id, run), { multiplexer });
  return { ...node, planned, handle };
}

/** Resolves once a started node has booted and is ready for kubeadm. Its kubelet has not started. */
export async function prepareNode(run: Run, node: BootingNode, setup: NodeSetup): Promise<PreparedNode> {
  const { handle } = node;
  const { record, bootTimeoutMs } = setup;
  await waitForBoot(run.provider, handle.container, { signal: run.signal, timeoutMs: bootTimeoutMs });

  const writer = sparingMounts(handle, node.config.extraMounts);
  const planned = node.planned ?? (await planNode(run, node, setup));
  if (!node.planned) await writer.writeFiles(await filesOf(run, { node, planned }, setup), run);
  if (await configureRuntime(run, writer, record)) await restartContainerd(handle, run);
  else if (containerdPatches(run.scope.addons, record.config)) await startContainerd(handle, run);
  await forEachAddon(run, record, (addon, given) => addon.checkNode?.(writer, given), { onUndo: run.onUndo });

  const name = plannedNodeName(planned);
  return { ...planned, handle: { ...handle, kubernetesName: () => Promise.resolve(name) } };
}

/** Fits a booted node's containerd to the config and the host, and tells whether that needs its restart. */
export async function configureRuntime(run: Run, node: Node, record: ClusterRecord): Promise<boolean> {
  const patches = containerdPatches(run.scope.addons, record.config);
  const patched = patches !== undefined && (await applyContainerdPatches(run, node, patches));
  const adapted = await adaptContainerdToHost(run, node);
  const proxied = await repairProxyVariables(node, record.env, run);
  const features = await run.hooks((hooks) => hooks.configureNode?.(run, node, record));
  return patched || adapted || proxied || features.some((each) => each.restartContainerd);
}

export function containerdPatches(addons: readonly Addon[], config: Config): ContainerdPatches | undefined {
  const merge = [
    ...nodeSettings(addons, config).containerdConfigPatches,
    ...config.cluster.containerdConfigPatches,
  ];
  const json = config.cluster.containerdConfigPatchesJSON6902;
  return merge.length + json.length === 0 ? undefined : { merge, json };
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

/** Has the engine copy a node's files into its stopped container, and resolves with its plan if that could be done. */
async function writeBeforeStart(
  run: Run,
  { node, id, spec }: { readonly node: NewNode; readonly id: string; readonly spec: ContainerSpec },
  setup: NodeSetup,
): Promise<PreparedNode | undefined> {
  const container = await inspectContainer(run.provider, id, run);
  // kubeadm's config holds the node's addresses, and the engine picks others only at the start.
  if (!reservedAddresses(container.labels)) return undefined;
  const handle = nodeHandle(run.provider, container, { isBooting: true });
  const planned = await planNode(run, { ...node, handle }, setup);
  const files = await filesOf(run, { node, planned }, setup);
  // The copy would write into a user's folder, or beneath a mount that then hides it.
  const mounts = (spec.mounts ?? []).map(({ target }) => ({ containerPath: target }));
  if (files.some(({ path }) => liesInMount(path, mounts))) return undefined;

  // Merge patches are applied again after the boot, since the image's entrypoint edits the same file. That usually
  // changes nothing, and containerd need not restart. A JSON patch cannot be applied twice.
  const patches = containerdPatches(run.scope.addons, setup.record.config);
  if (patches?.json.length === 0 && !liesInMount(CONTAINERD_CONFIG, mounts))
    files.unshift(...(await patchedContainerdConfig(run, handle, patches)));
  await handle.writeFiles(files, run);
  return planned;
}

async function filesOf(
  run: Run,
  { node, planned }: { readonly node: NewNode; readonly planned: PreparedNode },
  { record, addonFiles }: NodeSetup,
): Promise<NodeFile[]> {
  const own = await ownNodeFiles(run, planned, record);
  return [...own, ...addonFiles, ...((await node.firstBootFiles?.(planned)) ?? [])];
}
