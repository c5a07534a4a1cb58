import type { Limits } from "./provider/index.ts";

/** A kind `v1alpha4` Cluster, checked, with every default filled in. Plain JSON. */
export interface ClusterConfig extends KubeadmPatches {
  readonly name: string;
  readonly nodes: readonly NodeConfig[];
  readonly networking: Networking;
  readonly featureGates: Readonly<Record<string, boolean>>;
  readonly runtimeConfig: Readonly<Record<string, string>>;
  readonly containerdConfigPatches: readonly string[];
  readonly containerdConfigPatchesJSON6902: readonly string[];
}

export interface KubeadmPatches {
  readonly kubeadmConfigPatches: readonly string[];
  readonly kubeadmConfigPatchesJSON6902: readonly JsonPatch[];
}

export interface JsonPatch {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
  readonly patch: string;
}

export interface Networking {
  readonly ipFamily: "ipv4" | "ipv6" | "dual";
  readonly apiServerAddress: string;
  /** 0 means a free port that survives restarts; -1 lets the engine pick. */
  readonly apiServerPort: number;
  readonly podSubnet: string;
  readonly serviceSubnet: string;
  readonly disableDefaultCNI: boolean;
  readonly kubeProxyMode: "iptables" | "ipvs" | "nftables" | "none";
  /** Absent inherits the host's search list; empty clears it. */
  readonly dnsSearch?: readonly string[];
}

export type NodeRole = "control-plane" | "worker";

export interface NodeConfig extends KubeadmPatches {
  readonly role: NodeRole;
  readonly image: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly extraMounts: readonly ExtraMount[];
  readonly extraPortMappings: readonly ExtraPortMapping[];
}

export interface ExtraMount {
  /** Absolute. */
  readonly hostPath: string;
  readonly containerPath: string;
  readonly readOnly: boolean;
  readonly selinuxRelabel: boolean;
  readonly propagation: "None" | "HostToContainer" | "Bidirectional";
}

export interface ExtraPortMapping {
  readonly containerPort: number;
  /** 0 and -1 as for the API server's port. */
  readonly hostPort: number;
  readonly listenAddress: string;
  readonly protocol: "TCP" | "UDP" | "SCTP";
}

/** The `kindred/v1alpha1` Extensions document, checked. Plain JSON. */
export interface Extensions {
  readonly network: { readonly name?: string; readonly subnet?: string };
  /** Absent behaves as kind does. */
  readonly restartPolicy?: "always" | "never";
  /** Sets the cluster up as kind does, with no tuned setting and no reordered work. */
  readonly plain?: boolean;
  /** One control plane and its controllers, with no Node, pod network, kube-proxy, DNS or storage. */
  readonly apiOnly?: boolean;
  /** New nodes share the unpacked layers of their image and of `images`, in a volume that outlives the cluster. */
  readonly imageCache?: boolean;
  /** By role, or by a node's full name, which goes before its role. */
  readonly resources?: Readonly<Record<string, Limits>>;
  /** Paths and CDI names, by role, or by a node's full name, which goes before its role. */
  readonly devices?: Readonly<Record<string, readonly string[]>>;
  /** NVIDIA's GPUs for every node: `all`, or `device=` and a list. */
  readonly gpus?: string;
  /** Absolute paths of files and folders, and URLs. */
  readonly manifests?: readonly string[];
  /** Absolute paths. */
  readonly caCertificates?: readonly string[];
  /** Names of images, and absolute paths of archives. */
  readonly images?: readonly string[];
  /** The settings of each addon that is turned on, by its key. */
  readonly addons: Readonly<Record<string, unknown>>;
}

export interface Config {
  readonly cluster: ClusterConfig;
  readonly extensions: Extensions;
}
