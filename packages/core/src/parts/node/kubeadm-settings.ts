import { getPath } from "../../base/records.ts";
import type { PreparedNode } from "./prepared.ts";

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
