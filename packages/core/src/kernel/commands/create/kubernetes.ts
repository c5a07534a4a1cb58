// The parts of a create that turn prepared nodes into a cluster.
import { ignoring } from "../../../base/errors.ts";
import { NODES_AT_ONCE, type Work } from "../../../base/work.ts";
import type { ClusterRecord } from "../../../contract/cluster.ts";
import type { ClusterConfig, Config } from "../../../contract/config.ts";
import type { ReadyOptions } from "../../../contract/operations.ts";
import {
  cniManifest,
  HOST_PATH_STORAGE_CLASS,
  WANTS_PATCHING,
  withEndpoint,
} from "../../../plan/system-objects.ts";
import { isApiOnly } from "../../cluster/api-only.ts";
import type { Members } from "../../cluster/members.ts";
import { addonsReady } from "../../context/addons.ts";
import type { Context, LiveCluster } from "../../context/context.ts";
import { type ClusterApi, connectApi } from "../../kubernetes/api.ts";
import { type Manifest, manifestOf } from "../../kubernetes/apply.ts";
import { CONTROL_PLANE_TAINT, findNode } from "../../kubernetes/nodes.ts";
import { patchObject } from "../../kubernetes/objects.ts";
import {
  controllersWork,
  readyTimeout,
  usable,
  waitFor,
  waitForControllers,
  waitUntilReady,
} from "../../kubernetes/readiness.ts";
import { imageManifests } from "../../manifests/convert.ts";
import { textOf } from "../../manifests/documents.ts";
import { type NodeHandle, notANodeImage } from "../../node/handle.ts";
import { initWithout, joinControlPlane, joinWorker } from "../../node/kubeadm.ts";
import type { PreparedNode } from "../../node/prepared.ts";

export function kubeadmInit(work: Work, first: PreparedNode, members: Members): Promise<ClusterApi> {
  return work.step("Starting control-plane", async (work) => {
    await initWithout(work, first, []);
    return connectApi(members, work);
  });
}

/** A lone node must run ordinary pods, and back load balancers. */
export async function admitWorkloads(work: Work, api: ClusterApi, node: NodeHandle): Promise<void> {
  const labels = { "node.kubernetes.io/exclude-from-external-load-balancers": null };
  const unregistered = `node ${node.name} to register`;
  const tryOnce = async (signal: AbortSignal): Promise<string | undefined> => {
    const object = await findNode(api, node, { signal });
    if (!object) return unregistered;
    const { name, resourceVersion } = object.metadata;
    const taints = object.spec?.taints?.filter(({ key }) => key !== CONTROL_PLANE_TAINT);
    const patch = { metadata: { resourceVersion, labels }, spec: { taints } };
    // A conflict means that the kubelet or a controller changed the Node meanwhile.
    const patched = await patchObject(api, { resource: "nodes", name, patch }, { signal }).catch(
      ignoring("CONFLICT"),
    );
    return patched === undefined ? unregistered : undefined;
  };
  await waitFor([tryOnce], { signal: work.signal, timeoutMs: readyTimeout({}) });
}

export async function installCni(
  work: Work,
  api: ClusterApi,
  { first, config: { cluster } }: { readonly first: PreparedNode; readonly config: Config },
): Promise<void> {
  if (cluster.networking.disableDefaultCNI) return;
  await work.step("Installing CNI", async (work) =>
    api.applyManifests(await cniManifests(work, first, cluster), work),
  );
}

/** The node image's own pod network, fitted to the cluster. */
export async function cniManifests(
  work: Work,
  { handle, imageFiles }: PreparedNode,
  cluster: ClusterConfig,
): Promise<Manifest[]> {
  const label = "/kind/manifests/default-cni.yaml";
  const file = imageFiles.get("manifests/default-cni.yaml");
  if (!file) throw notANodeImage(handle, label);
  const text = cniManifest(textOf(file, label), cluster);
  const manifests = await imageManifests(handle, { label, text }, work);
  const daemonSet = text.includes(WANTS_PATCHING) && manifests.find(({ kind }) => kind === "DaemonSet");
  const patched = manifests.map((each) =>
    each === daemonSet ? { ...each, ...manifestOf(withEndpoint(each.text, cluster)) } : each,
  );
  const shown = patched.map((each) => each.text).join("\n---\n");
  work.emit({ type: "debug", level: 5, message: `CNI manifest:\n${shown}` });
  return patched;
}

export function installStorage(
  work: Work,
  api: ClusterApi,
  { handle, imageFiles }: PreparedNode,
): Promise<void> {
  return work.step("Installing StorageClass", async (work) => {
    const label = "/kind/manifests/default-storage.yaml";
    const file = imageFiles.get("manifests/default-storage.yaml");
    const message = "The node image has no storage manifest, so volumes will be plain host paths.";
    if (!file) work.emit({ type: "warning", message });
    const manifests = file
      ? await imageManifests(handle, { label, text: textOf(file, label) }, work)
      : [manifestOf(HOST_PATH_STORAGE_CLASS)];
    await api.applyManifests(manifests, work);
  });
}

export async function joinControlPlanes(
  work: Work,
  first: PreparedNode,
  others: readonly NodeHandle[],
): Promise<void> {
  const joining = others.filter(({ role }) => role === "control-plane");
  if (joining.length === 0) return;
  await work.step("Joining more control-plane nodes", async (work) => {
    for (const node of joining) await joinControlPlane(work, node, first.handle);
  });
}

export async function joinWorkers(work: Work, others: readonly NodeHandle[]): Promise<void> {
  const joining = others.filter(({ role }) => role === "worker");
  if (joining.length === 0) return;
  await work.step("Joining worker nodes", (work) =>
    work.map(joining, (node, work) => joinWorker(work, node), { limit: NODES_AT_ONCE }),
  );
}

/** The wait behind `--ready`. An API-only cluster is made for its controllers, so those are always awaited. */
export async function waitUntilUsable(
  context: Context,
  { members, api }: LiveCluster,
  { options, record }: { readonly options: ReadyOptions; readonly record: ClusterRecord },
): Promise<void> {
  const addons = addonsReady(context, record);
  if (!isApiOnly(record)) return waitUntilReady(context, options, [...usable(api, members.nodes), ...addons]);
  await waitForControllers(context, options, [...controllersWork(api), ...(options.ready ? addons : [])]);
}
