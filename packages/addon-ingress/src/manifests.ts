import type { KubernetesObject, ObjectReference } from "@kindred/core";
import type { Certificates, KeyPair } from "./authority.ts";
import {
  AUTHORITY_SECRET,
  CONTROLLER,
  DEFINITIONS_ANNOTATION,
  NAMESPACE,
  NGINX_CLASS,
  PROBE_HOSTS,
  PROBE_PATH,
  PUBLISHED,
  TRAEFIK_CLASS,
} from "./names.ts";
import { NODE_PORTS, type PublishedPorts } from "./ports.ts";
import { ADMIN_PORT, type Setup, TRAEFIK_FILES, traefikArguments } from "./traefik/config.ts";

const RBAC = "rbac.authorization.k8s.io";
const NETWORKING = "networking.k8s.io";
const GATEWAY = "gateway.networking.k8s.io";
const LISTENER_SECRET = "listener";
const FILES_DIRECTORY = "/etc/kindred";
const NONROOT = 65_532;

const labels = { "app.kubernetes.io/name": CONTROLLER };
const metadata = { name: CONTROLLER, namespace: NAMESPACE, labels };
const probeMetadata = { name: "probe", namespace: NAMESPACE };

const READ = ["get", "list", "watch"];
const WITH_STATUS = [
  "gatewayclasses",
  "gateways",
  "httproutes",
  "grpcroutes",
  "tlsroutes",
  "backendtlspolicies",
];

const PERMISSIONS: readonly KubernetesObject[] = [
  { apiVersion: "v1", kind: "ServiceAccount", metadata },
  {
    apiVersion: `${RBAC}/v1`,
    kind: "ClusterRole",
    metadata: { name: NAMESPACE },
    rules: [
      {
        apiGroups: [""],
        resources: ["services", "secrets", "configmaps", "namespaces", "nodes"],
        verbs: READ,
      },
      { apiGroups: ["discovery.k8s.io"], resources: ["endpointslices"], verbs: READ },
      { apiGroups: [NETWORKING], resources: ["ingresses", "ingressclasses"], verbs: READ },
      { apiGroups: [NETWORKING], resources: ["ingresses/status"], verbs: ["patch"] },
      { apiGroups: [""], resources: ["events"], verbs: ["create"] },
      { apiGroups: [GATEWAY], resources: [...WITH_STATUS, "referencegrants"], verbs: READ },
      { apiGroups: [GATEWAY], resources: WITH_STATUS.map((name) => `${name}/status`), verbs: ["update"] },
    ],
  },
  {
    apiVersion: `${RBAC}/v1`,
    kind: "ClusterRoleBinding",
    metadata: { name: NAMESPACE },
    roleRef: { apiGroup: RBAC, kind: "ClusterRole", name: NAMESPACE },
    subjects: [{ kind: "ServiceAccount", name: CONTROLLER, namespace: NAMESPACE }],
  },
];

const INGRESS_OBJECTS: readonly KubernetesObject[] = [
  {
    apiVersion: `${NETWORKING}/v1`,
    kind: "IngressClass",
    metadata: { name: NGINX_CLASS, annotations: { "ingressclass.kubernetes.io/is-default-class": "true" } },
    spec: { controller: "k8s.io/ingress-nginx" },
  },
  {
    apiVersion: `${NETWORKING}/v1`,
    kind: "IngressClass",
    metadata: { name: TRAEFIK_CLASS },
    spec: { controller: "traefik.io/ingress-controller" },
  },
  {
    apiVersion: `${NETWORKING}/v1`,
    kind: "Ingress",
    metadata: probeMetadata,
    spec: {
      ingressClassName: NGINX_CLASS,
      rules: [
        {
          host: PROBE_HOSTS.Ingress,
          http: {
            paths: [
              {
                path: PROBE_PATH,
                pathType: "Exact",
                backend: { service: { name: CONTROLLER, port: { number: ADMIN_PORT } } },
              },
            ],
          },
        },
      ],
    },
  },
];

const fromAnyNamespace = { allowedRoutes: { namespaces: { from: "All" } } };

export const GATEWAY_OBJECTS: readonly KubernetesObject[] = [
  {
    apiVersion: `${GATEWAY}/v1`,
    kind: "GatewayClass",
    metadata: { name: TRAEFIK_CLASS },
    spec: { controllerName: "traefik.io/gateway-controller" },
  },
  {
    apiVersion: `${GATEWAY}/v1`,
    kind: "Gateway",
    metadata: { name: "localhost", namespace: NAMESPACE },
    spec: {
      gatewayClassName: TRAEFIK_CLASS,
      listeners: [
        { name: "http", protocol: "HTTP", port: NODE_PORTS.http, ...fromAnyNamespace },
        {
          name: "https",
          protocol: "HTTPS",
          port: NODE_PORTS.https,
          tls: { certificateRefs: [{ name: LISTENER_SECRET }] },
          ...fromAnyNamespace,
        },
      ],
    },
  },
  {
    apiVersion: `${GATEWAY}/v1`,
    kind: "HTTPRoute",
    metadata: probeMetadata,
    spec: {
      parentRefs: [{ name: "localhost" }],
      hostnames: [PROBE_HOSTS.HTTPRoute],
      rules: [
        {
          matches: [{ path: { type: "Exact", value: PROBE_PATH } }],
          backendRefs: [{ name: CONTROLLER, port: ADMIN_PORT }],
        },
      ],
    },
  },
];

/** What `groundwork` and `controller` give, by name. In a cluster of an early release they have no label to go by. */
export const OBJECTS: readonly ObjectReference[] = [
  { apiVersion: "v1", kind: "Namespace", metadata: { name: NAMESPACE } },
  ...PERMISSIONS,
  ...[AUTHORITY_SECRET, LISTENER_SECRET].map((name) => inNamespace("Secret", name)),
  ...[CONTROLLER, PUBLISHED].map((name) => inNamespace("ConfigMap", name)),
  inNamespace("Service", CONTROLLER),
  ...INGRESS_OBJECTS,
  { apiVersion: "apps/v1", kind: "DaemonSet", metadata },
];

function inNamespace(kind: string, name: string): ObjectReference {
  return { apiVersion: "v1", kind, metadata: { name, namespace: NAMESPACE } };
}

/** All that the controller needs, apart from the Gateway API, whose CRDs of these names it has installed. */
export function groundwork(
  setup: Setup,
  { authority, listener }: Certificates,
  definitions: readonly string[],
): KubernetesObject[] {
  const files = Object.entries(TRAEFIK_FILES).map(([path, content]) => [keyOf(path), content] as const);
  const ports = Object.entries({ ...NODE_PORTS, admin: ADMIN_PORT }).map(([name, port]) => ({ name, port }));
  return [
    {
      apiVersion: "v1",
      kind: "Namespace",
      // The stricter levels forbid host ports, and a cluster may have one of them as its default.
      metadata: { name: NAMESPACE, labels: { "pod-security.kubernetes.io/enforce": "privileged" } },
    },
    ...PERMISSIONS,
    tlsSecret(AUTHORITY_SECRET, authority),
    tlsSecret(LISTENER_SECRET, listener),
    { apiVersion: "v1", kind: "ConfigMap", metadata, data: Object.fromEntries(files) },
    {
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: {
        name: PUBLISHED,
        namespace: NAMESPACE,
        annotations: { [DEFINITIONS_ANNOTATION]: definitions.join(" ") },
      },
      data: { version: "1", names: setup.names.join(" "), ...publishedData(setup.ports) },
    },
    {
      apiVersion: "v1",
      kind: "Service",
      metadata,
      spec: { selector: labels, ipFamilyPolicy: "PreferDualStack", ports },
    },
    ...INGRESS_OBJECTS,
  ];
}

/** What the controller must know of the host's side. */
export function publishedData({ host, http, https }: PublishedPorts): Record<string, string> {
  return { host, http: String(http), https: String(https) };
}

/** Only the first control plane publishes the ports. A DaemonSet finds it under any name, and a drain leaves it be. */
export function controller(setup: Setup): KubernetesObject {
  const container = {
    name: CONTROLLER,
    image: setup.image,
    imagePullPolicy: "IfNotPresent",
    args: traefikArguments(setup),
    workingDir: FILES_DIRECTORY,
    ports: Object.entries(NODE_PORTS).map(([name, port]: [string, number]) => ({
      name,
      containerPort: port,
      hostPort: port,
    })),
    volumeMounts: [
      { name: "files", mountPath: FILES_DIRECTORY },
      { name: "buffers", mountPath: "/tmp" },
    ],
    terminationMessagePolicy: "FallbackToLogsOnError",
    securityContext: {
      capabilities: { drop: ["ALL"] },
      readOnlyRootFilesystem: true,
      allowPrivilegeEscalation: false,
    },
  };
  const items = Object.keys(TRAEFIK_FILES).map((path) => ({ key: keyOf(path), path }));
  const spec = {
    serviceAccountName: CONTROLLER,
    nodeSelector: { "node-role.kubernetes.io/control-plane": "" },
    tolerations: [{ operator: "Exists" }],
    terminationGracePeriodSeconds: 2,
    securityContext: {
      runAsNonRoot: true,
      runAsUser: NONROOT,
      runAsGroup: NONROOT,
      // containerd sets this by itself only from 2.0.
      sysctls: [{ name: "net.ipv4.ip_unprivileged_port_start", value: "0" }],
    },
    containers: [container],
    volumes: [
      { name: "files", configMap: { name: CONTROLLER, items } },
      { name: "buffers", emptyDir: {} },
    ],
  };
  return {
    apiVersion: "apps/v1",
    kind: "DaemonSet",
    metadata,
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
  };
}

function tlsSecret(name: string, { certificate, key }: KeyPair): KubernetesObject {
  return {
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name, namespace: NAMESPACE },
    type: "kubernetes.io/tls",
    data: { "tls.crt": btoa(certificate), "tls.key": btoa(key) },
  };
}

/** A ConfigMap's keys cannot hold a slash. */
function keyOf(path: string): string {
  return path.replaceAll("/", "_");
}
