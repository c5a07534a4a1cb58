import { KindredError } from "../../base/errors.ts";
import type { JsonRecord } from "../../base/records.ts";
import type { ClusterConfig } from "../../contract/config.ts";
import { API_PORT, type NamedNode } from "../../contract/names.ts";
import type { LimitedNode } from "./reservation.ts";
import { isAtLeast, type KubernetesVersion } from "./version.ts";

export const KUBEADM_V1BETA3 = "kubeadm.k8s.io/v1beta3";
export const KUBEADM_V1BETA4 = "kubeadm.k8s.io/v1beta4";

export interface KubeadmInput {
  readonly cluster: ClusterConfig;
  readonly node: NamedNode;
  readonly version: KubernetesVersion;
  readonly providerName: string;
  /** The name by which nodes reach the API server. */
  readonly endpointHost: string;
  readonly addresses: { readonly ipv4?: string | undefined; readonly ipv6?: string | undefined };
  readonly token: string;
  readonly rootless: boolean;
  readonly cgroupVersion: 1 | 2;
  /** What addons add to the kubelet's arguments. */
  readonly kubeletArgs: Readonly<Record<string, string>>;
  readonly limited?: LimitedNode | undefined;
  /** The name by which clients reach an engine on another machine. */
  readonly engineHost?: string | undefined;
  /** Leaves out kindred's tuning. */
  readonly plain?: boolean | undefined;
  /** The node runs the control plane, and registers no Node. */
  readonly apiOnly?: boolean | undefined;
}

/** kubeadm takes v1beta4 from 1.31, but patches that are pinned to v1beta3 must apply wherever kind's do. */
export function kubeadmApiVersion(version: KubernetesVersion): string {
  return isAtLeast(version, 36) ? KUBEADM_V1BETA4 : KUBEADM_V1BETA3;
}

/** A node's documents before any patch. JSON patches rely on their shape and list order being kind's. */
export function generateDocuments(input: KubeadmInput): JsonRecord[] {
  const documents = [clusterConfiguration, initConfiguration, joinConfiguration, kubeletConfiguration];
  if (input.cluster.networking.kubeProxyMode !== "none") documents.push(kubeProxyConfiguration);
  return documents.map((generate) => generate(input));
}

function clusterConfiguration(input: KubeadmInput): JsonRecord {
  const { cluster, version } = input;
  const { apiServerAddress, ipFamily, podSubnet, serviceSubnet } = cluster.networking;
  const { featureGates } = featureGatesField(input);
  const gates = featureGates && { "feature-gates": joinPairs(featureGates) };
  const bind = (address: string): Record<string, string> =>
    ipFamily === "ipv6" ? { "bind-address": address } : {};
  return {
    apiVersion: kubeadmApiVersion(version),
    kind: "ClusterConfiguration",
    kubernetesVersion: version.text,
    clusterName: cluster.name,
    controlPlaneEndpoint: `${input.endpointHost}:${API_PORT}`,
    apiServer: {
      certSANs: ["localhost", apiServerAddress],
      extraArgs: args(version, { "runtime-config": joinPairs(cluster.runtimeConfig), ...gates }),
    },
    controllerManager: {
      extraArgs: args(version, { ...gates, "enable-hostpath-provisioner": "true", ...bind("::") }),
    },
    scheduler: { extraArgs: args(version, { ...gates, ...bind("::1") }) },
    networking: { podSubnet, serviceSubnet },
  };
}

function initConfiguration(input: KubeadmInput): JsonRecord {
  const withoutProxy = input.cluster.networking.kubeProxyMode === "none";
  return {
    apiVersion: kubeadmApiVersion(input.version),
    kind: "InitConfiguration",
    bootstrapTokens: [{ token: input.token }],
    localAPIEndpoint: localApiEndpoint(input),
    nodeRegistration: nodeRegistration(input),
    skipPhases: withoutProxy ? ["preflight", "addon/kube-proxy"] : ["preflight"],
  };
}

function joinConfiguration(input: KubeadmInput): JsonRecord {
  return {
    apiVersion: kubeadmApiVersion(input.version),
    kind: "JoinConfiguration",
    ...(input.node.role === "control-plane" && {
      controlPlane: { localAPIEndpoint: localApiEndpoint(input) },
    }),
    nodeRegistration: nodeRegistration(input),
    discovery: {
      bootstrapToken: {
        apiServerEndpoint: `${input.endpointHost}:${API_PORT}`,
        token: input.token,
        unsafeSkipCAVerification: true,
      },
    },
    skipPhases: ["preflight"],
  };
}

function kubeletConfiguration(input: KubeadmInput): JsonRecord {
  return {
    apiVersion: "kubelet.config.k8s.io/v1beta1",
    kind: "KubeletConfiguration",
    cgroupDriver: "systemd",
    cgroupRoot: "/kubelet",
    failSwapOn: false,
    ...(input.cgroupVersion === 1 && isAtLeast(input.version, 35) && { failCgroupV1: false }),
    ...(input.cluster.networking.ipFamily === "ipv6" && { address: "::", healthzBindAddress: "::" }),
    // The disk is the host's, so freeing space inside a node would not help.
    imageGCHighThresholdPercent: 100,
    evictionHard: { "nodefs.available": "0%", "nodefs.inodesFree": "0%", "imagefs.available": "0%" },
    ...featureGatesField(input),
  };
}

function kubeProxyConfiguration(input: KubeadmInput): JsonRecord {
  const mode = input.cluster.networking.kubeProxyMode;
  return {
    apiVersion: "kubeproxy.config.k8s.io/v1alpha1",
    kind: "KubeProxyConfiguration",
    mode,
    ...featureGatesField(input),
    iptables: { minSyncPeriod: "1s" },
    // A zero keeps kube-proxy from writing a sysctl that the node may not change.
    conntrack: {
      maxPerCore: 0,
      ...(mode === "nftables" && !input.rootless && { tcpBeLiberal: true }),
      ...(input.rootless && { tcpEstablishedTimeout: "0s", tcpCloseWaitTimeout: "0s" }),
    },
  };
}

function localApiEndpoint(input: KubeadmInput): JsonRecord {
  return { advertiseAddress: nodeAddresses(input)[0], bindPort: API_PORT };
}

function nodeRegistration(input: KubeadmInput): JsonRecord {
  const { cluster, node } = input;
  return {
    criSocket: "unix:///run/containerd/containerd.sock",
    kubeletExtraArgs: args(input.version, {
      "node-ip": nodeAddresses(input).join(","),
      "provider-id": `kind://${input.providerName}/${cluster.name}/${node.name}`,
      "node-labels": joinPairs(node.labels),
      ...input.kubeletArgs,
    }),
  };
}

/** The primary family comes first. With dual stack, the first service subnet decides which that is. */
function nodeAddresses({ cluster: { networking }, node, addresses }: KubeadmInput): string[] {
  const ipv6First = networking.serviceSubnet.split(",")[0]?.includes(":");
  const both = ipv6First ? (["ipv6", "ipv4"] as const) : (["ipv4", "ipv6"] as const);
  return (networking.ipFamily === "dual" ? both : [networking.ipFamily]).map((family) => {
    const address = addresses[family];
    if (address) return address;
    const name = family === "ipv4" ? "IPv4" : "IPv6";
    throw new KindredError("NO_NODE_ADDRESS", `Node ${node.name} has no ${name} address`, {
      remedy: `An ipFamily of ${networking.ipFamily} needs ${name} on the engine and on the cluster's network.`,
    });
  });
}

function featureGatesField({ cluster, rootless }: KubeadmInput): { featureGates?: Record<string, boolean> } {
  const featureGates = { ...cluster.featureGates, ...(rootless && { KubeletInUserNamespace: true }) };
  return Object.keys(featureGates).length > 0 ? { featureGates } : {};
}

function args(version: KubernetesVersion, values: Readonly<Record<string, string>>): unknown {
  if (kubeadmApiVersion(version) === KUBEADM_V1BETA3) return values;
  return Object.entries(values).map(([name, value]) => ({ name, value }));
}

/** `a=1,b=2`, sorted by key. */
export function joinPairs(pairs: Readonly<Record<string, string | boolean>>): string {
  return Object.keys(pairs)
    .sort()
    .map((key) => `${key}=${String(pairs[key])}`)
    .join(",");
}
