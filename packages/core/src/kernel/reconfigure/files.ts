// A running node's files: writing them for another state, and putting back what that replaced.
import type { ClusterRecord, NodeFile } from "../../contract/cluster.ts";
import type { ExtraMount } from "../../contract/config.ts";
import { activeAddons, nodeSettings } from "../../plan/addons.ts";
import { repatchContainerdConfig } from "../../plan/containerd.ts";
import { POD_PATCHES } from "../../plan/kubeadm/pod-patches.ts";
import { recordFile } from "../cluster/record.ts";
import { forEachAddon } from "../context/addons.ts";
import type { Run } from "../context/context.ts";
import { withHelperContainer } from "../images/helper-container.ts";
import { CONTAINERD_CONFIG } from "../node/containerd.ts";
import { KUBELET_FLAGS, type NodeHandle } from "../node/handle.ts";
import { newBootstrapToken } from "../node/kubeadm.ts";
import { KUBEADM_CONFIG } from "../node/prepared.ts";
import { PROXY_FILES } from "../node/services.ts";
import { BUNDLE, distrustCertificates, pathOfCertificate, trustCertificates } from "../node/trust.ts";
import {
  liesInMount,
  mountPoint,
  OVERLAY_PATHS,
  refreshOverlays,
  sparingMounts,
  storedPath,
} from "../node/user-mounts.ts";
import { ownNodeFiles, planNode } from "../provision/node-files.ts";
import { configureRuntime, containerdPatches } from "../provision/node.ts";
import {
  configOf,
  type Documents,
  documentsOf,
  isSame,
  type NodeFacts,
  type NodeIdentity,
  type NodeState,
} from "./documents.ts";
import { MANIFESTS } from "./health.ts";
import { rewriteParts, staleFiles } from "./kubeadm.ts";
import { BACKUP, type Journal, type NodeTarget } from "./mark.ts";
import { changedAddonFiles, COMPONENTS, type NodeChange } from "./plan.ts";
import backupScript from "./scripts/backup.sh";

const KUBELET_FILES = [
  KUBELET_FLAGS,
  "/var/lib/kubelet/config.yaml",
  "/var/lib/kubelet/instance-config.yaml",
];
/** A node must have these from its image, even if they were changed in the former one. */
const OF_THE_IMAGE = [
  ...["version", "manifests", "bin"].map((name) => `/kind/${name}`),
  ...["kubeadm", "kubelet", "kubectl"].map((name) => `/usr/bin/${name}`),
];

export interface Move {
  readonly facts: NodeFacts;
  readonly from: NodeState;
  readonly to: NodeState;
}

/** The files that set up containerd as a record says. */
export function runtimePaths({ certificates = [] }: ClusterRecord): string[] {
  return [CONTAINERD_CONFIG, BUNDLE, ...PROXY_FILES, ...certificates.map(pathOfCertificate)];
}

/** Every path that a change from or to this state may write, as a node in that state shows it. */
export function writablePaths({ record }: NodeState, documents: Documents): string[] {
  return [
    ...[recordFile(record).path, KUBEADM_CONFIG, POD_PATCHES],
    ...KUBELET_FILES,
    ...runtimePaths(record),
    ...COMPONENTS.map((name) => `${MANIFESTS}/${name}.yaml`),
    ...staleFiles(["api-certificate", "etcd-certificates"], documents),
    ...record.addonFiles.map(({ path }) => path),
  ];
}

/** The files that a remade node does not take from its former container. */
export async function leftBehind(
  run: Run,
  facts: NodeIdentity,
  { from, to, change }: Omit<Move, "facts"> & { readonly change: NodeChange },
): Promise<string[]> {
  const [before, after] = [configOf(facts, from), configOf(facts, to)];
  const [had, has] = [await featureFiles(run, facts, from), await featureFiles(run, facts, to)];
  return [
    ...had.map(({ path }) => path).filter((path) => !has.some((file) => file.path === path)),
    ...(before.image === after.image ? [] : OF_THE_IMAGE),
    ...(change.resetsRuntime ? [...runtimePaths(from.record), ...OVERLAY_PATHS] : []),
  ];
}

/** The kubelet must be stopped if the change restarts it. */
export async function writeState(
  run: Run,
  node: NodeHandle,
  { change, ...move }: Move & { readonly to: NodeTarget; readonly change: NodeChange },
): Promise<void> {
  const { facts, from, to } = move;
  const { record } = to;
  const config = configOf(facts, to);
  const writer = sparingMounts(node, config.extraMounts);
  const documents = documentsOf(facts, to);
  const dropped = (from.record.certificates ?? []).filter((each) => !record.certificates?.includes(each));
  if (!change.resetsRuntime) await distrustCertificates(writer, dropped, run);
  await removeFiles(run, node, config.extraMounts, [
    ...from.record.addonFiles.map(({ path }) => path).filter((path) => !(path in to.addonFiles)),
    ...dropped.map(pathOfCertificate),
    ...staleFiles(change.rewrites, documents),
    ...(change.rewrites.length > 0 ? [POD_PATCHES] : []),
  ]);

  const changedFiles = changedAddonFiles(move);
  const addonFiles = (change.resetsRuntime ? record.addonFiles : changedFiles).map(({ path, mode }) => ({
    path,
    mode,
    content: Buffer.from(to.addonFiles[path] ?? "", "base64"),
  }));
  const inCluster = { record, engine: facts.engine, token: newBootstrapToken() };
  const planned = await planNode(run, { config, handle: node }, inCluster);
  await writer.writeFiles([...(await ownNodeFiles(run, planned, record)), ...addonFiles], run);

  if (change.resetsRuntime) await configureRuntime(run, writer, record);
  else if (change.restarts.includes("containerd")) {
    await trustCertificates(writer, record.certificates ?? [], run);
    await exchangeAddonPatches(run, writer, move);
  }
  await rewriteParts(run, node, change.rewrites, documents);

  const addons = activeAddons(facts.addons, record.config)
    .filter(
      ({ addon: { key }, settings }) =>
        change.resetsRuntime ||
        !isSame(from.record.config.extensions.addons[key], settings) ||
        changedFiles.some(({ addon }) => addon === key),
    )
    .map(({ addon }) => addon);
  await forEachAddon(run, record, (addon, given) => addon.checkNode?.(writer, given), { addons });
}

export function takeBackup(run: Run, node: NodeHandle, facts: NodeFacts, journal: Journal): Promise<void> {
  const { extraMounts } = configOf(facts, journal.before);
  const paths = journal.written.map((path) => storedPath(path, extraMounts));
  return backup(run, node, ["take", ...paths, ...OVERLAY_PATHS.slice(0, -1)]);
}

/** For a node that has just saved its files, and whose container is about to be made again. */
export function keepSavedFiles(run: Run, node: NodeHandle): Promise<void> {
  return backup(run, node, ["keep-saved"]);
}

/** The node must have its former mounts, and its kubelet must be stopped if the change restarts it. */
export async function restoreBackup(
  run: Run,
  node: NodeHandle,
  facts: NodeFacts,
  journal: Journal,
): Promise<void> {
  const { before, target, change, written } = journal;
  const { extraMounts } = configOf(facts, before);
  const isRemade = node.container.id !== before.id;
  if (isRemade) {
    const hidden = configOf(facts, target)
      .extraMounts.map(({ containerPath }) => mountPoint(containerPath))
      .filter((path) => !liesInMount(path, extraMounts));
    await backup(run, node, ["uncover", ...hidden]);
  }
  const managers = change.rewrites.filter((part) => part === "resource-managers");
  const paths = [...written, ...staleFiles(managers, documentsOf(facts, before))];
  await backup(run, node, ["restore", ...paths.map((path) => storedPath(path, extraMounts))]);
  await refreshOverlays(node, run);
  if (isRemade)
    await sparingMounts(node, extraMounts).writeFiles(await featureFiles(run, facts, before), run);
}

async function backup(run: Run, node: NodeHandle, args: readonly string[]): Promise<void> {
  await node.run({ argv: ["bash", "-c", backupScript, "backup.sh", BACKUP, ...args] }, run);
}

async function featureFiles(run: Run, facts: NodeIdentity, state: NodeState): Promise<NodeFile[]> {
  return (await run.hooks((hooks) => hooks.nodeFiles?.(configOf(facts, state)))).flat();
}

async function removeFiles(
  run: Run,
  node: NodeHandle,
  mounts: readonly ExtraMount[],
  paths: readonly string[],
): Promise<void> {
  if (paths.length === 0) return;
  await node.run({ argv: ["rm", "-rf", ...paths.map((path) => storedPath(path, mounts))] }, run);
  if (paths.some((path) => liesInMount(path, mounts))) await refreshOverlays(node, run);
}

/** Only the image still has the values that the former patches replaced. */
async function exchangeAddonPatches(run: Run, node: NodeHandle, { facts, from, to }: Move): Promise<void> {
  const ofAddons = ({ record }: NodeState): unknown =>
    nodeSettings(facts.addons, record.config).containerdConfigPatches;
  if (isSame(ofAddons(from), ofAddons(to))) return;
  const patchesOf = ({ record }: NodeState): NonNullable<ReturnType<typeof containerdPatches>> =>
    containerdPatches(facts.addons, record.config) ?? { merge: [], json: [] };
  const [original, present] = await run.all(
    (run) =>
      withHelperContainer(run, { image: node.image }, (helper) => helper.readFile(CONTAINERD_CONFIG, run)),
    (run) => node.readFile(CONTAINERD_CONFIG, run),
  );
  const patches = { original: String(original), from: patchesOf(from), to: patchesOf(to) };
  await node.writeFiles(
    [{ path: CONTAINERD_CONFIG, content: repatchContainerdConfig(String(present), patches) }],
    run,
  );
}
