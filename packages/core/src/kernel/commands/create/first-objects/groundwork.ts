// What the first pods need, and would otherwise get from the API server after its pause or from a controller.
import { ignoring } from "../../../../base/errors.ts";
import { addressAt, rangeOf } from "../../../../base/ip.ts";
import { pollFor } from "../../../../base/wait.ts";
import type { Work } from "../../../../base/work.ts";
import type { KubernetesApi } from "../../../../contract/cluster.ts";
import type { Config } from "../../../../contract/config.ts";
import { API_PORT } from "../../../../contract/names.ts";
import { isAtLeast } from "../../../../plan/kubeadm/version.ts";
import { getObject, patchObject } from "../../../kubernetes/objects.ts";
import { certificatesDirectory, plannedNodeName, type PreparedNode } from "../../../node/prepared.ts";
import { firstPodCidrs } from "../../../speedups/pod-network.ts";
import type { Addons } from "./addons.ts";
import { createObject, type NewObject, post, whileStarting } from "./create-object.ts";

/** The last Kubernetes whose own objects have been compared with those of this folder. */
const LAST_COMPARED = 37;
const REGISTRATION_LIMIT_MS = 30_000;
const API_SERVICE = { resource: "services", namespace: "default", name: "kubernetes" } as const;

/** The API server does not correct these, so their words are its own. */
const PRIORITY_CLASSES = [
  ["system-node-critical", 2_000_001_000, "must not be moved from their current node"],
  [
    "system-cluster-critical",
    2_000_000_000,
    "must run in the cluster, but can be moved to another node if necessary",
  ],
] as const;

export interface Groundwork {
  readonly nodeName: string;
  readonly podCidrs: readonly string[];
  readonly serviceSubnet: string;
  /** The cluster's CA, as PEM. */
  readonly ca: string;
}

/** Resolves with `undefined` unless it is certain what Kubernetes itself would do with this config. */
export async function planGroundwork(
  work: Work,
  first: PreparedNode,
  { config: { cluster }, addons }: { readonly config: Config; readonly addons: Addons },
): Promise<Groundwork | undefined> {
  const podCidrs = firstPodCidrs(first);
  const isUsual =
    !isAtLeast(first.version, LAST_COMPARED + 1) &&
    addons.kindnet !== undefined &&
    addons.coredns !== undefined &&
    cluster.networking.kubeProxyMode !== "none" &&
    // A patch may change admission, the controllers, the scheduler or the Node's taints.
    [cluster, first.config].every(
      (owner) => owner.kubeadmConfigPatches.length + owner.kubeadmConfigPatchesJSON6902.length === 0,
    ) &&
    // A pod that does not fit its node waits if the scheduler finds that, and fails if the kubelet does.
    first.kubeadmInput.limited === undefined &&
    // The API server copies these from the Node to a pod as it is bound.
    !Object.keys(first.config.labels).some((label) => label.startsWith("topology.kubernetes.io/"));
  if (!isUsual || !podCidrs) return undefined;
  const ca = String(await first.handle.readFile(`${certificatesDirectory(first)}/ca.crt`, work));
  return { nodeName: plannedNodeName(first), podCidrs, serviceSubnet: cluster.networking.serviceSubnet, ca };
}

export async function layGroundwork(work: Work, api: KubernetesApi, groundwork: Groundwork): Promise<void> {
  const classes = PRIORITY_CLASSES.map(([name, value, purpose]) => ({
    apiVersion: "scheduling.k8s.io/v1",
    kind: "PriorityClass",
    metadata: { name },
    value,
    description: `Used for system critical pods that ${purpose}.`,
  }));
  // Every pod mounts it. Its controller adds the annotation.
  const rootCa = {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: "kube-root-ca.crt", namespace: "kube-system" },
    data: { "ca.crt": groundwork.ca },
  };
  await work.all(
    async (work) => {
      for (const object of [...classes, rootCa]) await createObject(work, api, object);
    },
    (work) => ensureApiService(work, api, groundwork),
  );
}

/** A pod that starts before this Service exists lacks KUBERNETES_SERVICE_HOST. */
function ensureApiService(work: Work, api: KubernetesApi, { serviceSubnet }: Groundwork): Promise<void> {
  const { name, namespace } = API_SERVICE;
  const service: NewObject = {
    apiVersion: "v1",
    kind: "Service",
    metadata: { name, namespace, labels: { component: "apiserver", provider: "kubernetes" } },
    spec: {
      clusterIP: addressAt(rangeOf(serviceSubnet.split(",")[0] ?? ""), 1n),
      ipFamilyPolicy: "SingleStack",
      ports: [{ name: "https", port: 443, targetPort: API_PORT }],
    },
  };
  return whileStarting(work, async () => {
    // Once it is ready, the server writes the Service itself. If it lost a race, it would lack endpoints for ten seconds.
    const isReady = await api.request({ path: "/readyz" }, work).then(() => true, ignoring("API_ERROR"));
    return isReady ? (await getObject(api, API_SERVICE, work)) !== undefined : post(work, api, service);
  });
}

/**
 * Gives the Node the pod ranges that the controller manager would, as soon as it registers. A kindnet that starts before
 * it has any waits, or writes a CNI config with no subnet.
 */
export async function assignPodCidrs(
  { signal }: Work,
  api: KubernetesApi,
  { nodeName, podCidrs }: Groundwork,
): Promise<void> {
  const patch = { spec: { podCIDR: podCidrs[0], podCIDRs: podCidrs } };
  const assign = (signal: AbortSignal): Promise<unknown> =>
    patchObject(api, { resource: "nodes", name: nodeName, patch }, { signal }).catch(ignoring("NOT_FOUND"));
  await pollFor(assign, { signal, timeoutMs: REGISTRATION_LIMIT_MS, intervalMs: 50 });
}
