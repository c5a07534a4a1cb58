// What an update does about each field of a config. A new field does not compile until it has a rule here.
import type { ClusterConfig, Extensions, Networking, NodeConfig } from "../../contract/config.ts";

export type Rule =
  /** It cannot change, for this reason. */
  | { readonly fixed: string }
  /** It goes into the nodes' containers and files, and their plans tell what restarts. */
  | { readonly reaches: "nodes" }
  /** As `nodes`, and Kubernetes' objects hold it too, so that older checkpoints no longer fit. */
  | { readonly reaches: "objects" }
  /** The plan has a part of its own for it. */
  | "apart";

export type Rules<Fields> = { readonly [Field in keyof Required<Fields>]: Rule };

const NODES = { reaches: "nodes" } as const;
const OBJECTS = { reaches: "objects" } as const;

export const CLUSTER_RULES: Rules<ClusterConfig> = {
  name: { fixed: "the nodes' names and certificates hold it" },
  nodes: "apart",
  networking: "apart",
  featureGates: OBJECTS,
  runtimeConfig: OBJECTS,
  kubeadmConfigPatches: OBJECTS,
  kubeadmConfigPatchesJSON6902: OBJECTS,
  containerdConfigPatches: NODES,
  containerdConfigPatchesJSON6902: NODES,
};

export const NETWORKING_RULES: Rules<Networking> = {
  ipFamily: { fixed: "every node, pod and Service has addresses of the present family" },
  apiServerAddress: OBJECTS,
  apiServerPort: NODES,
  podSubnet: { fixed: "each node keeps the range that it has been given of it" },
  serviceSubnet: { fixed: "each Service keeps its address, and certificates hold the first of them" },
  disableDefaultCNI: { fixed: "running pods keep the network that they were started on" },
  kubeProxyMode: OBJECTS,
  dnsSearch: NODES,
};

export const NODE_RULES: Rules<NodeConfig> = {
  // Nodes are matched by their role.
  role: "apart",
  image: "apart",
  labels: OBJECTS,
  extraMounts: NODES,
  extraPortMappings: NODES,
  kubeadmConfigPatches: OBJECTS,
  kubeadmConfigPatchesJSON6902: OBJECTS,
};

export const EXTENSION_RULES: Rules<Extensions> = {
  network: { fixed: "certificates and etcd hold the nodes' addresses on the present network" },
  restartPolicy: NODES,
  plain: { fixed: "it decides how Kubernetes is set up, as with the kinds of its keys" },
  apiOnly: { fixed: "it decides whether kubeadm sets up a Node at all" },
  imageCache: NODES,
  devices: NODES,
  gpus: NODES,
  resources: "apart",
  manifests: "apart",
  caCertificates: "apart",
  images: "apart",
  addons: "apart",
};

/** The fields that need no part of their own in the plan. */
export function rulesOf<Fields>(rules: Rules<Fields>): [keyof Fields & string, Exclude<Rule, "apart">][] {
  return Object.entries<Rule>(rules).flatMap(([field, rule]) =>
    rule === "apart" ? [] : [[field as keyof Fields & string, rule]],
  );
}
