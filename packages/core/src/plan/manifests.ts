import { parseAllDocuments } from "yaml";
import { KindredError } from "../base/errors.ts";
import type { KubernetesObject } from "../contract/cluster.ts";
import type { ClusterConfig } from "../contract/config.ts";
import { API_PORT, endpointHost } from "../contract/names.ts";

// How a node image says what its CNI manifest still needs.
export const WANTS_TEMPLATING = "would you kindly template this file";
export const WANTS_PATCHING = "would you kindly patch this file";

export interface Workload extends KubernetesObject {
  readonly spec: { template: { spec: { containers: Record<string, unknown>[] } } };
}

export function parseManifest(text: string): KubernetesObject[] {
  return parseAllDocuments(text, { version: "1.1", uniqueKeys: false }).flatMap((document) => {
    const [error] = document.errors;
    if (error)
      throw new KindredError(
        "NOT_A_NODE_IMAGE",
        `a manifest in the node image is not YAML: ${error.message}`,
      );
    return (document.toJS() as KubernetesObject | null) ?? [];
  });
}

/** The objects of the node image's own pod network. */
export function cniObjects(manifest: string, cluster: ClusterConfig): KubernetesObject[] {
  // The subnet has been checked to be CIDRs alone, so it is safe wherever the template puts it.
  const text = manifest.includes(WANTS_TEMPLATING)
    ? manifest.replace(/\{\{\s*\.PodSubnet\s*\}\}/g, cluster.networking.podSubnet)
    : manifest;
  const objects = parseManifest(text);
  const daemonSet = objects.find(({ kind }) => kind === "DaemonSet") as Workload | undefined;
  if (daemonSet && manifest.includes(WANTS_PATCHING)) {
    addEnv(daemonSet, { CONTROL_PLANE_ENDPOINT: `${endpointHost(cluster.name, cluster.nodes)}:${API_PORT}` });
  }
  return objects;
}

/** For an image that ships no storage manifest. */
export const HOST_PATH_STORAGE_CLASS: KubernetesObject = {
  apiVersion: "storage.k8s.io/v1",
  kind: "StorageClass",
  metadata: { name: "standard", annotations: { "storageclass.kubernetes.io/is-default-class": "true" } },
  provisioner: "kubernetes.io/host-path",
};

/** Adds variables to a workload's first container. */
function addEnv(workload: Workload, variables: Readonly<Record<string, string>>): void {
  const [container] = workload.spec.template.spec.containers;
  const added = Object.entries(variables).map(([name, value]) => ({ name, value }));
  if (container) container.env = [...((container.env as unknown[] | undefined) ?? []), ...added];
}
