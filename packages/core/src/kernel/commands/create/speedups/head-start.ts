// Work that a cluster would do by itself, but later. Any of it may fail, and the cluster is usable all the same.
import { ignoring } from "../../../../base/errors.ts";
import { pollFor } from "../../../../base/wait.ts";
import type { Work } from "../../../../base/work.ts";
import type { KubernetesApi } from "../../../../contract/cluster.ts";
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
const FOR_THE_API_SERVER = ["pause", "kube-apiserver", "etcd"];
const ON_CONTROL_PLANES = [...FOR_THE_API_SERVER, "kube-controller-manager", "kube-scheduler"];
const ON_EVERY_NODE = ["pause", "kube-proxy", "kindnetd"];
const ON_THE_FIRST_NODE = ["coredns", "local-path-provisioner"];

const AWAIT_API_SERVER = ["timeout", "4", "sh", "-c", "until pgrep -x kube-apiserver; do sleep 0.1; done"];
/** After this, the join itself waits, and explains any failure. */
const SIGNATURE_TIMEOUT_MS = 20_000;

/** The kubelet soon asks for the other components' images itself, and unpacking them twice would be slower. */
export async function unpackApiServer(work: Work, { handle }: PreparedNode): Promise<void> {
  await work.optional("unpack-api-server", (work) =>
    unpack(work, handle, ["no-flush", ...FOR_THE_API_SERVER]),
  );
}

/** Until the API server has a process, a small machine has no core to spare. For a while after, it has. */
export async function awaitApiServerProcess(work: Work, { handle }: PreparedNode): Promise<void> {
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

/** `members` need hold only what serves the API. */
export async function bridgeNodes(
  work: Work,
  nodes: readonly NodeHandle[],
  { members, config }: { readonly members: Members; readonly config: Config },
): Promise<void> {
  const { disableDefaultCNI, serviceSubnet } = config.cluster.networking;
  if (disableDefaultCNI || config.extensions.apiOnly) return;
  await work.optional("bridge-api-service", (work) =>
    work.map(nodes, (node, work) => bridgeApiService(node, { members, serviceSubnet }, work)),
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
function installsKindnet({ imageFiles }: PreparedNode, { cluster, extensions }: Config): boolean {
  if (cluster.networking.disableDefaultCNI || extensions.apiOnly) return false;
  return imageFiles.get("manifests/default-cni.yaml")?.includes("kindnetd") ?? false;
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
