import type { KubernetesObject } from "../../../contract/cluster.ts";
import { accountWith, fromField } from "./parts.ts";

export const KINDNET_IMAGE = "docker.io/kindest/kindnetd:v20260820-69b56db7";

const KINDNET = { name: "kindnet", namespace: "kube-system" };
const LABELS = { app: "kindnet", "k8s-app": "kindnet", tier: "node" };
const HOST_PATHS = [
  { name: "cni-cfg", path: "/etc/cni/net.d" },
  { name: "xtables-lock", path: "/run/xtables.lock", type: "FileOrCreate" },
  { name: "lib-modules", path: "/lib/modules", readOnly: true },
  { name: "nri-plugin", path: "/var/run/nri" },
];

const container = {
  name: "kindnet-cni",
  image: KINDNET_IMAGE,
  env: [
    fromField("HOST_IP", "status.hostIP"),
    fromField("POD_IP", "status.podIP"),
    { name: "POD_SUBNET", value: "{{ .PodSubnet }}" },
  ],
  // No limit: its memory grows with the number of pods.
  resources: { requests: { cpu: "100m", memory: "50Mi" } },
  securityContext: { capabilities: { add: ["NET_ADMIN", "NET_RAW"] } },
  volumeMounts: HOST_PATHS.map(({ name, path, readOnly }) => ({ name, mountPath: path, readOnly })),
};

/** The pod network of a node image that kindred builds. It has the names that kind's users know. */
export const POD_NETWORK: readonly KubernetesObject[] = [
  ...accountWith({ account: KINDNET, role: KINDNET.name, binding: KINDNET.name }, [
    { apiGroups: [""], resources: ["namespaces", "nodes", "pods"], verbs: ["list", "watch"] },
    { apiGroups: ["networking.k8s.io"], resources: ["networkpolicies"], verbs: ["list", "watch"] },
  ]),
  {
    apiVersion: "apps/v1",
    kind: "DaemonSet",
    metadata: { ...KINDNET, labels: LABELS },
    spec: {
      selector: { matchLabels: { app: LABELS.app } },
      template: {
        metadata: { labels: LABELS },
        spec: {
          serviceAccountName: KINDNET.name,
          priorityClassName: "system-node-critical",
          hostNetwork: true,
          nodeSelector: { "kubernetes.io/os": "linux" },
          tolerations: [{ operator: "Exists" }],
          containers: [container],
          volumes: HOST_PATHS.map(({ name, path, type }) => ({ name, hostPath: { path, type } })),
        },
      },
    },
  },
];
