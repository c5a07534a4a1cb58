// Work that a cluster would do by itself, but later. Any of it may fail, and the cluster is usable all the same.
import { ignoring } from "../../../../base/errors.ts";
import { pollFor } from "../../../../base/wait.ts";
import type { Work } from "../../../../base/work.ts";
import type { KubernetesApi, KubernetesObject } from "../../../../contract/cluster.ts";
import type { Config } from "../../../../contract/config.ts";
import type { Members } from "../../../cluster/members.ts";
import { getObject } from "../../../kubernetes/objects.ts";
import type { NodeHandle } from "../../../node/handle.ts";
import type { PreparedNode } from "../../../node/prepared.ts";
import { connectPods, firstPodCidrs, writeCniConfig } from "../../../speedups/pod-network.ts";
import { bridgeApiService } from "../../../speedups/service-bridge.ts";
import unpackImages from "./scripts/unpack-images.sh";

// A node image ships these packed, and the kubelet has each unpacked only when a pod is already waiting for it.
// They are in the order in which they are needed.
const ON_CONTROL_PLANES = ["pause", "kube-apiserver", "etcd", "kube-controller-manager", "kube-scheduler"];
const ON_EVERY_NODE = ["pause", "kube-proxy", "kindnetd"];
const ON_THE_FIRST_NODE = ["coredns", "local-path-provisioner"];

const AWAIT_API_SERVER = ["timeout", "4", "sh", "-c", "until pgrep -x kube-apiserver; do sleep 0.1; done"];
/** After this, the join itself waits, and explains any failure. */
const SIGNATURE_TIMEOUT_MS = 20_000;
const RBAC = "rbac.authorization.k8s.io";

/**
 * Unpacks the control plane's images, and resolves once the API server has a process. Until then a small machine has
 * no core to spare. For a while after, it has. kubeadm begins only once there is any `balancer`.
 */
export async function awaitApiServerProcess(
  work: Work,
  { handle }: PreparedNode,
  balancer: Promise<unknown>,
): Promise<void> {
  await work.optional("unpack-control-plane", (work) =>
    unpack(work, handle, ["no-flush", ...ON_CONTROL_PLANES]),
  );
  await balancer;
  await work.optional("api-server-launched", (work) => handle.exec({ argv: AWAIT_API_SERVER }, work));
}

export async function unpackPodImages(
  work: Work,
  first: PreparedNode,
  others: Promise<readonly NodeHandle[]>,
): Promise<void> {
  const unpackOther = (node: NodeHandle, work: Work): Promise<unknown> =>
    unpack(work, node, [
      "flush",
      ...(node.role === "control-plane" ? ON_CONTROL_PLANES : []),
      ...ON_EVERY_NODE,
    ]);
  void work.start((work) =>
    work.optional("unpack-first-node", (work) =>
      unpack(work, first.handle, ["flush", ...ON_EVERY_NODE, ...ON_THE_FIRST_NODE]),
    ),
  );
  const nodes = await others;
  await work.optional("unpack-other-nodes", (work) => work.map(nodes, unpackOther, { limit: 2 }));
}

function unpack(work: Work, node: NodeHandle, args: readonly string[]): Promise<unknown> {
  return node.run({ argv: ["sh", "-c", unpackImages, "unpack-images", ...args] }, work);
}

export async function bridgeNodes(work: Work, members: Members, { cluster }: Config): Promise<void> {
  const { disableDefaultCNI, serviceSubnet } = cluster.networking;
  if (disableDefaultCNI) return;
  await work.optional("bridge-api-service", (work) =>
    work.map(members.nodes, (node, work) => bridgeApiService(node, { members, serviceSubnet }, work)),
  );
}

/** The first node's pod range can be foreseen, so its CNI config need not wait for the API. Tells if it has one. */
export async function connectFirstNode(work: Work, first: PreparedNode, config: Config): Promise<boolean> {
  if (!installsKindnet(first, config)) return false;
  const isConnected = await work.optional("first-pod-network", async (work) => {
    const podCidrs = firstPodCidrs(first);
    if (podCidrs) await writeCniConfig(first.handle, podCidrs, work);
    return podCidrs !== undefined;
  });
  return isConnected ?? false;
}

interface PodNetwork {
  readonly config: Config;
  readonly first: PreparedNode;
  readonly others: readonly NodeHandle[];
  readonly isFirstConnected: boolean;
  readonly haveJoined: () => boolean;
}

export async function connectPodNetwork(
  work: Work,
  api: KubernetesApi,
  { config, first, others, isFirstConnected, haveJoined }: PodNetwork,
): Promise<void> {
  if (!installsKindnet(first, config) || (others.length === 0 && isFirstConnected)) return;
  const nodes = { added: [first.handle, ...others], others: [], haveJoined };
  await work.optional("pod-network", (work) =>
    work.step("Connecting the pod network", (work) => connectPods(work, api, nodes)),
  );
}

/** The API, which `runsKindnet` asks, cannot tell this until the pod network is installed. */
function installsKindnet({ imageFiles }: PreparedNode, { cluster }: Config): boolean {
  const manifest = imageFiles.get("manifests/default-cni.yaml");
  return !cluster.networking.disableDefaultCNI && manifest !== undefined && manifest.includes("kindnetd");
}

/**
 * A kubelet may read a ConfigMap once the API server's authorizer has seen a pod of that node use it. In a
 * busy start the kubelet often asks first, is refused, and backs off for over a second. So every node may
 * read these, which hold no secret.
 */
export async function grantConfigAccess(work: Work, api: KubernetesApi): Promise<void> {
  const name = "kindred:startup-config-reader";
  const objects = [
    ...letNodesRead("ClusterRole", { name }, ["kube-root-ca.crt"]),
    ...letNodesRead("Role", { name, namespace: "kube-system" }, ["coredns", "kube-proxy"]),
  ];
  await work.optional("startup-config-access", ({ signal }) => api.apply(objects, { signal }));
}

function letNodesRead(
  kind: string,
  metadata: { readonly name: string; readonly namespace?: string },
  resourceNames: readonly string[],
): KubernetesObject[] {
  const apiVersion = `${RBAC}/v1`;
  const rule = { apiGroups: [""], resources: ["configmaps"], resourceNames, verbs: ["get", "list", "watch"] };
  return [
    { apiVersion, kind, metadata, rules: [rule] },
    {
      apiVersion,
      kind: `${kind}Binding`,
      metadata,
      roleRef: { apiGroup: RBAC, kind, name: metadata.name },
      subjects: [{ apiGroup: RBAC, kind: "Group", name: "system:nodes" }],
    },
  ];
}

/** A join that comes before the controller manager has signed the token's discovery data sleeps for 5 s. */
export async function awaitJoinSignature(work: Work, api: KubernetesApi): Promise<void> {
  const clusterInfo = { resource: "configmaps", namespace: "kube-public", name: "cluster-info" } as const;
  const isSigned = async (signal: AbortSignal): Promise<boolean> => {
    const info = await getObject(api, clusterInfo, { signal }).catch(ignoring("API_ERROR"));
    return Object.keys(info?.data ?? {}).some((key) => key.startsWith("jws-"));
  };
  await work.optional("join-token", ({ signal }) =>
    pollFor(isSigned, { signal, timeoutMs: SIGNATURE_TIMEOUT_MS, intervalMs: 100 }),
  );
}
