import type { KubernetesObject } from "@kindred/core";
import { KWOK_MARK } from "./node.ts";
import { FIXED_LABELS } from "./settings.ts";
import { STAGE_GROUP } from "./stages.ts";

export const DEFAULT_IMAGE = "registry.k8s.io/kwok/kwok:v0.7.0";
export const CONTROLLER = { name: "kwok-controller", namespace: "kube-system" };
export const CONTROLLER_LABELS = { app: CONTROLLER.name };

/** As a node affinity, it keeps pods on real nodes. */
export const NOT_SIMULATED = { key: "type", operator: "NotIn", values: [FIXED_LABELS.type] };

const RBAC = "rbac.authorization.k8s.io";
const READ = ["get", "list", "watch"];

export const PERMISSIONS: readonly KubernetesObject[] = [
  { apiVersion: "v1", kind: "ServiceAccount", metadata: CONTROLLER },
  {
    apiVersion: `${RBAC}/v1`,
    kind: "ClusterRole",
    metadata: { name: CONTROLLER.name },
    rules: [
      { apiGroups: [""], resources: ["nodes"], verbs: READ },
      { apiGroups: [""], resources: ["pods"], verbs: [...READ, "patch", "delete"] },
      { apiGroups: [""], resources: ["nodes/status", "pods/status"], verbs: ["patch"] },
      { apiGroups: [""], resources: ["events"], verbs: ["create", "patch"] },
      { apiGroups: ["coordination.k8s.io"], resources: ["leases"], verbs: [...READ, "create", "update"] },
      { apiGroups: [STAGE_GROUP], resources: ["stages"], verbs: READ },
    ],
  },
  {
    apiVersion: `${RBAC}/v1`,
    kind: "ClusterRoleBinding",
    metadata: { name: CONTROLLER.name },
    roleRef: { apiGroup: RBAC, kind: "ClusterRole", name: CONTROLLER.name },
    subjects: [{ kind: "ServiceAccount", ...CONTROLLER }],
  },
];

/**
 * It dials the control plane's endpoint from the node's own network, so it needs neither a CNI nor
 * kube-proxy. It is given no address to hand to its nodes, and listens on no port.
 */
export function controllerDeployment(
  image: string,
  controlPlaneEndpoint: string | undefined,
): KubernetesObject {
  const [, host, port] = /^\[?(.+?)\]?:(\d+)$/.exec(controlPlaneEndpoint ?? "") ?? [];
  const env = host
    ? [
        { name: "KUBERNETES_SERVICE_HOST", value: host },
        { name: "KUBERNETES_SERVICE_PORT", value: port },
      ]
    : [];
  const container = { ...controllerContainer(image), env };
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { ...CONTROLLER, labels: CONTROLLER_LABELS },
    spec: {
      replicas: 1,
      strategy: { type: "Recreate" },
      selector: { matchLabels: CONTROLLER_LABELS },
      template: {
        metadata: { labels: CONTROLLER_LABELS },
        spec: {
          serviceAccountName: CONTROLLER.name,
          priorityClassName: "system-cluster-critical",
          hostNetwork: true,
          nodeSelector: { "node-role.kubernetes.io/control-plane": "" },
          affinity: {
            nodeAffinity: {
              requiredDuringSchedulingIgnoredDuringExecution: {
                nodeSelectorTerms: [{ matchExpressions: [NOT_SIMULATED] }],
              },
            },
          },
          tolerations: [{ operator: "Exists", effect: "NoSchedule" }],
          containers: [container],
        },
      },
    },
  };
}

/** A static pod can have no ServiceAccount, so it uses the control plane's own kubeconfig. */
export function controllerStaticPod(image: string, stagesUid: string): KubernetesObject {
  const path = "/etc/kubernetes/admin.conf";
  const container = controllerContainer(image, [`--kubeconfig=${path}`]);
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { ...CONTROLLER, labels: CONTROLLER_LABELS, annotations: { "stages-uid": stagesUid } },
    spec: {
      hostNetwork: true,
      containers: [{ ...container, volumeMounts: [{ name: "kubeconfig", mountPath: path, readOnly: true }] }],
      volumes: [{ name: "kubeconfig", hostPath: { path, type: "File" } }],
    },
  };
}

function controllerContainer(image: string, moreArgs: readonly string[] = []): object {
  return {
    name: CONTROLLER.name,
    image,
    imagePullPolicy: "IfNotPresent",
    args: [
      `--manage-nodes-with-annotation-selector=${KWOK_MARK.key}=${KWOK_MARK.value}`,
      "--node-lease-duration-seconds=40",
      "--enable-crds=Stage",
      // At the default level it logs every lease that it renews.
      "-v=WARN",
      ...moreArgs,
    ],
    // Without a request it would be the first to starve, and every simulated node with it.
    resources: { requests: { cpu: "100m" } },
    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } },
  };
}
