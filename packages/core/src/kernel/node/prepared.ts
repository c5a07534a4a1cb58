import { getPath } from "../../base/records.ts";
import type { NamedNode } from "../../contract/names.ts";
import type { KubeadmInput } from "../../plan/kubeadm/generate.ts";
import { readFlags } from "../../plan/kubeadm/merge.ts";
import type { KubernetesVersion } from "../../plan/kubeadm/version.ts";
import type { NodeHandle } from "./handle.ts";

export const KUBEADM_CONFIG = "/kind/kubeadm.conf";

/** A node whose container has been started, and may still be booting. */
export interface StartedNode {
  readonly config: NamedNode;
  readonly handle: NodeHandle;
  /** It runs `kubeadm init`, where the others join. */
  readonly isFirst?: boolean | undefined;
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

/** A field of one of a node's kubeadm documents, as the user's patches left it. */
export function setting({ documents }: PreparedNode, kind: string, ...path: readonly string[]): unknown {
  return getPath(
    documents.find((document) => document.kind === kind),
    path,
  );
}

export function skippedPhases(node: PreparedNode): string[] {
  const phases = setting(node, "InitConfiguration", "skipPhases");
  return Array.isArray(phases) ? phases.map(String) : [];
}

export function certificatesDirectory(node: PreparedNode): string {
  const directory = setting(node, "ClusterConfiguration", "certificatesDir");
  return typeof directory === "string" && directory !== "" ? directory : "/etc/kubernetes/pki";
}

export function skips(node: PreparedNode, phase: string): boolean {
  return skippedPhases(node).some((skipped) => phase === skipped || phase.startsWith(`${skipped}/`));
}

/** The name that its Node will have. */
export function plannedNodeName(node: PreparedNode): string {
  const registration = (field: string): unknown =>
    setting(node, node.isFirst ? "InitConfiguration" : "JoinConfiguration", "nodeRegistration", field);
  const name =
    readFlags(registration("kubeletExtraArgs")).get("hostname-override")?.at(-1) ?? registration("name");
  return typeof name === "string" && name !== "" ? name.toLowerCase() : node.handle.name;
}
