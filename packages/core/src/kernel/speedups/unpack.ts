import type { Cancel } from "../../base/cancel.ts";
import type { Node } from "../../contract/cluster.ts";
import unpack from "./scripts/unpack-images.sh";

// In the order in which they are needed.
const ON_CONTROL_PLANES = ["pause", "kube-apiserver", "etcd", "kube-controller-manager", "kube-scheduler"];
const ON_EVERY_NODE = ["pause", "kube-proxy", "kindnetd"];
const ON_THE_FIRST_NODE = ["coredns", "local-path-provisioner"];

/**
 * A node image ships its images packed, and each is unpacked only when a pod is already waiting for it.
 * This unpacks them while the node is otherwise waiting.
 */
export async function unpackImages(
  node: Node,
  options: Cancel & { readonly isFirst: boolean },
): Promise<void> {
  const controlPlane = node.role === "control-plane" && !options.isFirst ? ON_CONTROL_PLANES : [];
  const names = [...controlPlane, ...ON_EVERY_NODE, ...(options.isFirst ? ON_THE_FIRST_NODE : [])];
  await node.run({ argv: ["sh", "-c", unpack, "unpack-images", "flush", ...names] }, options);
}

/** For the first node, which needs these long before the rest. */
export async function unpackControlPlane(node: Node, options: Cancel): Promise<void> {
  await node.run({ argv: ["sh", "-c", unpack, "unpack-images", "no-flush", ...ON_CONTROL_PLANES] }, options);
}
