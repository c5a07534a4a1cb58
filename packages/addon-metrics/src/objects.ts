// metrics-server's objects. They have the names that its users know.
import { createHash } from "node:crypto";
import type { KubernetesObject } from "@kindred/core";
import type { Certificates } from "./certificates.ts";

const [name, namespace] = ["metrics-server", "kube-system"];
const SELECTOR = { "k8s-app": name };
const PORT = 10250;
const TLS_FOLDER = "/etc/metrics-server";
const RBAC = "rbac.authorization.k8s.io";
const READ = ["get", "list", "watch"];

export const OURS = { key: "app.kubernetes.io/managed-by", value: "kindred" };
export const SERVER_NAME = `${name}.${namespace}.svc`;
export const METRICS_PATH = "/apis/metrics.k8s.io/v1beta1";
export const API_SERVICE_PATH = "/apis/apiregistration.k8s.io/v1/apiservices/v1beta1.metrics.k8s.io";
export const DEPLOYMENT_PATH = `/apis/apps/v1/namespaces/${namespace}/deployments/${name}`;
export const SECRET_PATH = `/api/v1/namespaces/${namespace}/secrets/${name}`;
export const PODS_PATH = `/api/v1/namespaces/${namespace}/pods?labelSelector=k8s-app%3D${name}`;
export const SEE_LOG = `See \`kubectl -n ${namespace} logs deployment/${name}\`.`;

const labels = { ...SELECTOR, [OURS.key]: OURS.value };
const metadata = { name, namespace, labels };

/** All but the APIService. */
export function serverObjects(image: string, certificates: Certificates): KubernetesObject[] {
  const data = {
    "tls.crt": base64(certificates.serverCertificate),
    "tls.key": base64(certificates.serverKey),
    "kubelet-ca.crt": base64(certificates.kubeletAuthorities),
  };
  const ports = [{ name: "https", port: 443, targetPort: "https" }];
  return [
    ...permissions(),
    { apiVersion: "v1", kind: "Secret", metadata, type: "kubernetes.io/tls", data },
    { apiVersion: "v1", kind: "Service", metadata, spec: { selector: SELECTOR, ports } },
    deployment(image, createHash("sha256").update(JSON.stringify(data)).digest("hex")),
  ];
}

/** `caBundle` is the server's certificate, in base64. */
export function apiService(caBundle: string): KubernetesObject {
  return {
    apiVersion: "apiregistration.k8s.io/v1",
    kind: "APIService",
    metadata: { name: "v1beta1.metrics.k8s.io", labels },
    spec: {
      group: "metrics.k8s.io",
      version: "v1beta1",
      service: { name, namespace },
      caBundle,
      groupPriorityMinimum: 100,
      versionPriority: 100,
    },
  };
}

function deployment(image: string, secretDigest: string): KubernetesObject {
  // /readyz fails until there are two measurements, and discovery would fail for as long.
  const probe = { httpGet: { path: "/livez", port: "https", scheme: "HTTPS" }, timeoutSeconds: 5 };
  const container = {
    name,
    image,
    imagePullPolicy: "IfNotPresent",
    args: [
      `--secure-port=${PORT}`,
      `--tls-cert-file=${TLS_FOLDER}/tls.crt`,
      `--tls-private-key-file=${TLS_FOLDER}/tls.key`,
      `--kubelet-certificate-authority=${TLS_FOLDER}/kubelet-ca.crt`,
      "--kubelet-preferred-address-types=InternalIP",
      "--kubelet-use-node-status-port",
      // The shortest that it takes. A request must end within nine tenths of it.
      "--metric-resolution=10s",
      "--kubelet-request-timeout=8s",
      // Simulated nodes have no kubelet to ask.
      "--node-selector=type!=kwok",
    ],
    ports: [{ name: "https", containerPort: PORT }],
    resources: { requests: { cpu: "50m", memory: "64Mi" } },
    startupProbe: { ...probe, periodSeconds: 1, failureThreshold: 180 },
    livenessProbe: { ...probe, periodSeconds: 10, failureThreshold: 6 },
    terminationMessagePolicy: "FallbackToLogsOnError",
    securityContext: {
      allowPrivilegeEscalation: false,
      capabilities: { drop: ["ALL"] },
      readOnlyRootFilesystem: true,
      runAsNonRoot: true,
      runAsUser: 65534,
    },
    volumeMounts: [{ name: "tls", mountPath: TLS_FOLDER, readOnly: true }],
  };
  const controlPlane = { key: "node-role.kubernetes.io/control-plane", operator: "Exists" };
  const pod = {
    serviceAccountName: name,
    priorityClassName: "system-cluster-critical",
    nodeSelector: { "kubernetes.io/os": "linux" },
    // No namespace can be deleted while the metrics API is down. So the pod keeps off workers, which users stop, and
    // leaves a lost node after less than the usual five minutes.
    affinity: {
      nodeAffinity: {
        preferredDuringSchedulingIgnoredDuringExecution: [
          { weight: 100, preference: { matchExpressions: [controlPlane] } },
        ],
      },
    },
    tolerations: [
      { ...controlPlane, effect: "NoSchedule" },
      { key: "CriticalAddonsOnly", operator: "Exists" },
      {
        key: "node.kubernetes.io/unreachable",
        operator: "Exists",
        effect: "NoExecute",
        tolerationSeconds: 10,
      },
    ],
    containers: [container],
    volumes: [{ name: "tls", secret: { secretName: name } }],
  };
  // The server reads the authorities only as it starts, so other certificates must make another pod.
  const annotations = { "kindred.internal/certificates": secretDigest };
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata,
    spec: { selector: { matchLabels: SELECTOR }, template: { metadata: { labels, annotations }, spec: pod } },
  };
}

function permissions(): KubernetesObject[] {
  const apiVersion = `${RBAC}/v1`;
  const grant = (kind: "Role" | "ClusterRole", role: string, binding: string): KubernetesObject => ({
    apiVersion,
    kind: `${kind}Binding`,
    metadata: { name: binding, labels, ...(kind === "Role" && { namespace }) },
    roleRef: { apiGroup: RBAC, kind, name: role },
    subjects: [{ kind: "ServiceAccount", name, namespace }],
  });
  // The roles edit and admin include view.
  const forViewers = { ...labels, [`${RBAC}/aggregate-to-view`]: "true" };
  return [
    { apiVersion: "v1", kind: "ServiceAccount", metadata },
    {
      apiVersion,
      kind: "ClusterRole",
      metadata: { name: "system:metrics-server", labels },
      rules: [
        { apiGroups: [""], resources: ["nodes", "pods"], verbs: READ },
        { apiGroups: [""], resources: ["nodes/metrics"], verbs: ["get"] },
      ],
    },
    {
      apiVersion,
      kind: "ClusterRole",
      metadata: { name: "system:aggregated-metrics-reader", labels: forViewers },
      rules: [{ apiGroups: ["metrics.k8s.io"], resources: ["nodes", "pods"], verbs: READ }],
    },
    grant("ClusterRole", "system:metrics-server", "system:metrics-server"),
    grant("ClusterRole", "system:auth-delegator", "metrics-server:system:auth-delegator"),
    grant("Role", "extension-apiserver-authentication-reader", "metrics-server-auth-reader"),
  ];
}

function base64(text: string): string {
  return Buffer.from(text).toString("base64");
}
