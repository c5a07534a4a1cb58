// The objects that kubeadm and the node image bring: the pod network and the default storage.
import { KindredError } from "../base/errors.ts";
import { getPath, type JsonRecord } from "../base/records.ts";
import type { KubernetesObject } from "../contract/cluster.ts";
import type { ClusterConfig } from "../contract/config.ts";
import { API_PORT, endpointHost } from "../contract/names.ts";
import { parseYaml } from "./yaml/parse.ts";
import { toJson } from "./yaml/tree.ts";

// How a node image says what its CNI manifest still needs.
export const WANTS_TEMPLATING = "would you kindly template this file";
export const WANTS_PATCHING = "would you kindly patch this file";

export interface Workload extends KubernetesObject {
  readonly spec: { template: { spec: { containers: Record<string, unknown>[] } } };
}

/** The objects that kubeadm or a node image gives us to change, read as Go reads them. */
export function parseManifest(text: string): KubernetesObject[] {
  return parseYaml(text, "patch").flatMap(({ root, syntaxError }) => {
    if (syntaxError)
      throw new KindredError("NOT_A_NODE_IMAGE", `a node's manifest has ${syntaxError.message}`);
    return (toJson(root) as KubernetesObject | null) ?? [];
  });
}

/** The manifest of the node image's own pod network, with its template filled in. */
export function cniManifest(manifest: string, cluster: ClusterConfig): string {
  // The subnet has been checked to be CIDRs alone, so it is safe wherever the template puts it.
  return manifest.includes(WANTS_TEMPLATING)
    ? manifest.replace(/\{\{\s*\.PodSubnet\s*\}\}/g, cluster.networking.podSubnet)
    : manifest;
}

/** The pod network's DaemonSet, told where to find the API server without kube-proxy. */
export function withEndpoint(daemonSet: string, cluster: ClusterConfig): KubernetesObject {
  const [object] = parseManifest(daemonSet) as [Workload];
  const container = (
    getPath(object, ["spec", "template", "spec", "containers"]) as JsonRecord[] | undefined
  )?.[0];
  const value = `${endpointHost(cluster.name, cluster.nodes)}:${API_PORT}`;
  if (container) container.env = [container.env ?? [], { name: "CONTROL_PLANE_ENDPOINT", value }].flat();
  return object;
}

/** For an image that ships no storage manifest. */
export const HOST_PATH_STORAGE_CLASS: KubernetesObject = {
  apiVersion: "storage.k8s.io/v1",
  kind: "StorageClass",
  metadata: { name: "standard", annotations: { "storageclass.kubernetes.io/is-default-class": "true" } },
  provisioner: "kubernetes.io/host-path",
};
