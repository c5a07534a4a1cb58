import type { KubernetesObject } from "../../../contract/cluster.ts";
import { HOST_PATH_STORAGE_CLASS } from "../../../plan/system-objects.ts";
import { accountWith, fromField, grant } from "./parts.ts";

const PROVISIONER_IMAGE = "docker.io/kindest/local-path-provisioner:v20260820-69b56db7";
const HELPER_IMAGE = "docker.io/kindest/local-path-helper:v20260131-7181c60a";
export const STORAGE_IMAGES = [PROVISIONER_IMAGE, HELPER_IMAGE];

const [name, namespace] = ["local-path-provisioner", "local-path-storage"];
const ACCOUNT = { name: `${name}-service-account`, namespace };
const SETTINGS = { name: "local-path-config", namespace };
const SETTINGS_DIRECTORY = "/etc/config/";
const READ = ["get", "list", "watch"];
const WRITE = ["create", "update", "patch", "delete"];
const NAMES = { account: ACCOUNT, role: `${name}-role`, binding: `${name}-bind` };

const helperPod = {
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name: "helper-pod" },
  spec: {
    priorityClassName: "system-node-critical",
    // It must reach whichever node the volume is on.
    tolerations: [{ operator: "Exists" }],
    containers: [{ name: "helper-pod", image: HELPER_IMAGE, imagePullPolicy: "IfNotPresent" }],
  },
};

const container = {
  name,
  image: PROVISIONER_IMAGE,
  command: [name, "start", `--helper-image=${HELPER_IMAGE}`, `--config=${SETTINGS_DIRECTORY}config.json`],
  env: [
    fromField("POD_NAMESPACE", "metadata.namespace"),
    { name: "CONFIG_MOUNT_PATH", value: SETTINGS_DIRECTORY },
  ],
  volumeMounts: [{ name: "config-volume", mountPath: SETTINGS_DIRECTORY }],
};

/** The default StorageClass of a node image that kindred builds. It has the names that kind's users know. */
export const STORAGE: readonly KubernetesObject[] = [
  { apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } },
  ...accountWith(NAMES, [
    {
      apiGroups: [""],
      resources: ["configmaps", "nodes", "persistentvolumeclaims", "pods", "pods/log"],
      verbs: READ,
    },
    { apiGroups: [""], resources: ["persistentvolumes"], verbs: [...READ, ...WRITE] },
    { apiGroups: [""], resources: ["events"], verbs: ["create", "patch"] },
    { apiGroups: ["storage.k8s.io"], resources: ["storageclasses"], verbs: READ },
  ]),
  // Whoever may make pods in a namespace may use every account there.
  ...grant("Role", NAMES, [{ apiGroups: [""], resources: ["pods"], verbs: WRITE }]),
  {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: SETTINGS,
    data: {
      "config.json": JSON.stringify({
        nodePathMap: [{ node: "DEFAULT_PATH_FOR_NON_LISTED_NODES", paths: ["/var/local-path-provisioner"] }],
      }),
      "helperPod.yaml": JSON.stringify(helperPod),
      setup: 'mkdir -p -m 777 "${VOL_DIR:?}"\n',
      teardown: 'rm -rf "${VOL_DIR:?}"\n',
    },
  },
  {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name, namespace },
    spec: {
      replicas: 1,
      selector: { matchLabels: { app: name } },
      template: {
        metadata: { labels: { app: name } },
        spec: {
          serviceAccountName: ACCOUNT.name,
          nodeSelector: { "kubernetes.io/os": "linux" },
          tolerations: [{ key: "node-role.kubernetes.io/control-plane", effect: "NoSchedule" }],
          containers: [container],
          volumes: [{ name: "config-volume", configMap: { name: SETTINGS.name } }],
        },
      },
    },
  },
  {
    ...HOST_PATH_STORAGE_CLASS,
    provisioner: "rancher.io/local-path",
    volumeBindingMode: "WaitForFirstConsumer",
    reclaimPolicy: "Delete",
  },
];
