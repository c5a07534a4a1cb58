import type { Cancel } from "../../base/cancel.ts";
import type { Node } from "../../contract/cluster.ts";

// In the order in which they are needed. A name that the image lacks is passed over.
const ON_CONTROL_PLANES = ["pause", "kube-apiserver", "etcd", "kube-controller-manager", "kube-scheduler"];
const ON_EVERY_NODE = ["pause", "kube-proxy", "kindnetd"];
const ON_THE_FIRST_NODE = ["coredns", "local-path-provisioner"];

const UNPACK = `
  images=$(ctr --namespace k8s.io images list) || exit
  snapshotter=$(sed -n 's/^ *snapshotter *= *"\\(.*\\)".*/\\1/p' /etc/containerd/config.toml | head -n 1)
  for name; do
    for digest in $(echo "$images" | grep -E "^[^ ]*/$name(-amd64|-arm64)?:" | tr -s ' ' | cut -d ' ' -f 3 | sort -u); do
      ctr --namespace k8s.io snapshots --snapshotter "\${snapshotter:-overlayfs}" unpack "$digest"
    done
  done`;
// Otherwise the first pod's start flushes it all, and etcd's writes wait for that.
const FLUSH = "sync --file-system /var";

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
  await node.run({ argv: ["sh", "-c", `${UNPACK}; ${FLUSH}`, "sh", ...names] }, options);
}

/** For the first node, which needs these long before the rest. */
export async function unpackControlPlane(node: Node, options: Cancel): Promise<void> {
  await node.run({ argv: ["sh", "-c", UNPACK, "sh", ...ON_CONTROL_PLANES] }, options);
}
