import type { NamedNode } from "../../contract/names.ts";
import type { KubeadmInput } from "../../plan/kubeadm/generate.ts";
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
