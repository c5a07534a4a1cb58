// The fields of the Cluster and Extensions documents.
import { MAX_NODES, TOO_MANY_NODES } from "../yaml/limits.ts";
import { DEVICE_EXPECTED, GPUS_EXPECTED, parseDevice, parseGpus } from "./device-syntax.ts";
import {
  anyScalar,
  boolean,
  described,
  type Field,
  integer,
  jsonPatch,
  listOf,
  mapOf,
  oneOf,
  record,
  scalar,
  text,
  tomlMergePatch,
  type ValueOf,
  yamlMergePatch,
} from "./fields.ts";
import { CPUS_EXPECTED, MEMORY_EXPECTED, parseCpus, parseMemory } from "./quantities.ts";

const hostPort = integer(-1, 65535);

const kubeadmPatches = {
  kubeadmConfigPatches: described(
    "YAML merge patches for kubeadm's documents, each of which names its target by kind.",
    listOf(yamlMergePatch, ""),
  ),
  kubeadmConfigPatchesJSON6902: described(
    "JSON patches for kubeadm's documents, applied after the merge patches.",
    listOf(
      record({ group: text, version: text, kind: text, patch: jsonPatch }, (key) =>
        key === "name" || key === "namespace" ? "remove it, as a patch finds its target by kind" : undefined,
      ),
    ),
  ),
};

const mountShape = {
  hostPath: described(
    "A file or directory on the host, absolute or relative to the working directory.",
    text,
  ),
  containerPath: described("Its absolute path in the node.", text),
  readOnly: described("Keeps the node from changing it.", boolean),
  selinuxRelabel: described("Relabels it for SELinux.", boolean),
  propagation: described(
    "Which way mounts below it are shared.",
    oneOf(["None", "HostToContainer", "Bidirectional"]),
  ),
};

const portMappingShape = {
  containerPort: described("The port on the node.", integer(1, 65535)),
  hostPort: described("The port on the host. 0 picks a free one; -1 lets the engine pick.", hostPort),
  listenAddress: described("The host address to listen on. Defaults to all of them.", text),
  protocol: described("Defaults to TCP.", oneOf(["TCP", "UDP", "SCTP"])),
};

const nodeShape = {
  role: described(
    "Defaults to control-plane.",
    oneOf(["control-plane", "worker"], { master: "control-plane", server: "control-plane", agent: "worker" }),
  ),
  image: described("The node image, which decides the Kubernetes version.", text),
  labels: described("Labels for the Kubernetes node.", mapOf(anyScalar, "")),
  extraMounts: described("Host paths to mount in the node.", listOf(record(mountShape, belongsElsewhere))),
  extraPortMappings: described(
    "Ports of the node to publish on the host.",
    listOf(record(portMappingShape, belongsElsewhere)),
  ),
  ...kubeadmPatches,
};

const networkingShape = {
  ipFamily: described(
    "Defaults to ipv4.",
    oneOf(["ipv4", "ipv6", "dual"], { dualstack: "dual", "dual-stack": "dual" }),
  ),
  apiServerAddress: described("The host address of the API server. Defaults to the loopback address.", text),
  apiServerPort: described(
    "The host port of the API server. 0 picks a free one; -1 lets the engine pick.",
    hostPort,
  ),
  podSubnet: described("The CIDR for pods. With dual stack, two joined by a comma.", text),
  serviceSubnet: described("The CIDR for services. With dual stack, two joined by a comma.", text),
  disableDefaultCNI: described("Leaves it to you to install a pod network.", boolean),
  kubeProxyMode: described("Defaults to iptables.", oneOf(["iptables", "ipvs", "nftables", "none"])),
  dnsSearch: described("The nodes' DNS search domains. An empty list clears the host's.", listOf(text)),
};

const nodeList = listOf(record(nodeShape, belongsElsewhere));
const nodes: typeof nodeList = {
  schema: { ...nodeList.schema, maxItems: MAX_NODES },
  read(place) {
    if (place.tree?.type !== "list" || place.tree.items.length <= MAX_NODES) return nodeList.read(place);
    place.error(TOO_MANY_NODES);
    return undefined;
  },
};

const clusterShape = {
  kind: text,
  apiVersion: text,
  name: described("The cluster's name. Defaults to kind.", text),
  nodes: described("Defaults to one control plane.", nodes),
  networking: described(
    "The cluster's addresses and its pod network.",
    record(networkingShape, belongsElsewhere),
  ),
  featureGates: described("Feature gates for every Kubernetes component.", mapOf(boolean, false)),
  runtimeConfig: described("API groups to turn on or off in the API server.", mapOf(anyScalar, "")),
  ...kubeadmPatches,
  containerdConfigPatches: described(
    "TOML merge patches for containerd's config.",
    listOf(tomlMergePatch, ""),
  ),
  containerdConfigPatchesJSON6902: described(
    "JSON patches for containerd's config, applied after the merge patches.",
    listOf(jsonPatch, ""),
  ),
};

export const clusterDocument = record(clusterShape, belongsElsewhere);

type ItemOf<F> = F extends Field<(infer T)[]> ? T : never;
export type ClusterFields = ValueOf<typeof clusterDocument>;
export type NetworkingFields = ValueOf<typeof clusterShape.networking>;
export type NodeFields = ItemOf<typeof nodes>;
export type MountFields = ItemOf<typeof nodeShape.extraMounts>;
export type PortMappingFields = ItemOf<typeof nodeShape.extraPortMappings>;

/** A known key in the wrong place is mostly a slip in the indentation. */
export function belongsElsewhere(key: string): string | undefined {
  const homes = [
    ["at the top level of the Cluster", clusterShape],
    ["under networking", networkingShape],
    ["in an item of nodes", nodeShape],
    ["in an item of a node's extraMounts", mountShape],
    ["in an item of a node's extraPortMappings", portMappingShape],
  ] as const;
  const home = homes.find(([, shape]) => Object.hasOwn(shape, key))?.[0];
  if (home !== undefined) return `it belongs ${home}`;
  return EXTENSION_KEYS.includes(key)
    ? `it belongs in a second document, with "kind: Extensions"`
    : undefined;
}

/** The packages that handle the keys of kindred's own addons. */
export const ADDON_PACKAGES: ReadonlyMap<string, string> = new Map([
  ["cloudProvider", "@kindred/ccm"],
  ["ingress", "@kindred/addon-ingress"],
  ["registry", "@kindred/addon-registry"],
  ["credentialProviders", "@kindred/addon-credentials"],
  ["simulatedNodes", "@kindred/addon-kwok"],
  ["metrics", "@kindred/addon-metrics"],
  ["sharedStorage", "@kindred/addon-shared-storage"],
]);

const QUANTITY = { type: ["string", "number"] };
const limits = record(
  {
    cpus: described("In cores, such as 2 or 500m.", scalar(QUANTITY, CPUS_EXPECTED, parseCpus)),
    memory: described("Such as 2Gi.", scalar(QUANTITY, MEMORY_EXPECTED, parseMemory)),
  },
  (key) =>
    /^(limits|requests)$/.test(key) ? 'put "cpus" and "memory" directly under the role or node' : undefined,
);

/** The keys of the Extensions document that need no addon. */
export const extensionShape = {
  network: described(
    "The container network that the nodes join.",
    record({
      name: described("Defaults to kind.", text),
      subnet: described(
        "Its CIDR, or one of each IP family joined by a comma. By default a free one is picked.",
        text,
      ),
    }),
  ),
  restartPolicy: described(
    "Whether the engine starts the nodes again, as after a reboot.",
    oneOf(["always", "never"], { no: "never", "unless-stopped": "always" }),
  ),
  plain: described("Sets the cluster up as kind does, with no tuned setting and no reordered work.", boolean),
  apiOnly: described("Runs only the control plane and its controllers, with no Node.", boolean),
  imageCache: described("Unpacks images once, and shares them among nodes and later clusters.", boolean),
  resources: described("CPU and memory limits, by role or by a node's name.", mapOf(limits, undefined)),
  devices: described(
    "Devices of the engine's machine, as paths or CDI names, by role or by a node's name.",
    mapOf(listOf(scalar({ type: "string" }, DEVICE_EXPECTED, (value) => parseDevice(value) && value)), []),
  ),
  gpus: described(
    "NVIDIA GPUs for every node: all, a count, or a list such as device=0,2.",
    scalar({ type: ["string", "integer", "boolean"] }, GPUS_EXPECTED, parseGpus),
  ),
  manifests: described("Files, folders and URLs to apply before the create returns.", listOf(text)),
  images: described(
    "Images and image archives to put on every node before the create returns.",
    listOf(text),
  ),
  caCertificates: described("Files of certificates that nodes and registry caches trust.", listOf(text)),
};

export const EXTENSION_KEYS: readonly string[] = [...Object.keys(extensionShape), ...ADDON_PACKAGES.keys()];
