import type { KubernetesObject } from "@kindred/core";

export const STAGE_GROUP = "kwok.x-k8s.io";

/** kwok checks a stage itself as it loads it, so the definition leaves the fields open. */
export const STAGE_DEFINITION: KubernetesObject = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: `stages.${STAGE_GROUP}` },
  spec: {
    group: STAGE_GROUP,
    scope: "Cluster",
    names: { kind: "Stage", listKind: "StageList", plural: "stages", singular: "stage" },
    versions: [
      {
        name: "v1alpha1",
        served: true,
        storage: true,
        subresources: { status: {} },
        schema: { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } },
      },
    ],
  },
};

function stage(
  name: string,
  kind: "Node" | "Pod",
  matchExpressions: readonly object[],
  next: object,
): KubernetesObject {
  return {
    apiVersion: `${STAGE_GROUP}/v1alpha1`,
    kind: "Stage",
    metadata: { name },
    spec: { resourceRef: { apiGroup: "v1", kind }, selector: { matchExpressions }, next },
  };
}

const is = (key: string, value: string): object => ({ key, operator: "In", values: [value] });
const isNot = (key: string, value: string): object => ({ key, operator: "NotIn", values: [value] });
const READY = '.status.conditions.[] | select(.type == "Ready") | .status';
const PHASE = ".status.phase";
const OWNER = ".metadata.ownerReferences.[].kind";
const DELETED = { key: ".metadata.deletionTimestamp", operator: "Exists" };
const NOT_DELETED = { ...DELETED, operator: "DoesNotExist" };

// The templates are Go templates that give a YAML patch for the object's status.
const NODE_UP = `
phase: Running
conditions:
{{ range NodeConditions }}
- { type: {{ Quote .type }}, status: {{ Quote .status }}, reason: {{ Quote .reason }}, message: {{ Quote .message }},
    lastHeartbeatTime: {{ Quote Now }}, lastTransitionTime: {{ Quote Now }} }
{{ end }}
{{ if not .status.allocatable }}
capacity: { cpu: "32", memory: 256Gi, pods: "110" }
allocatable: { cpu: "32", memory: 256Gi, pods: "110" }
{{ end }}
`;

const met = (type: string): string =>
  `- { type: ${type}, status: "True", reason: "", lastTransitionTime: {{ Quote Now }} }`;
const container = (fields: string): string =>
  `- { name: {{ Quote .name }}, image: {{ Quote .image }}, restartCount: 0, ${fields} }`;
const RUNNING = "ready: true, started: true, state: { running: { startedAt: {{ Quote Now }} } }";
const EXITED =
  "started: false, state: { terminated: { exitCode: 0, reason: Completed, startedAt: {{ Quote Now }}, finishedAt: {{ Quote Now }} } }";

const POD_CONDITIONS = `
conditions:
${["PodReadyToStartContainers", "Initialized", "ContainersReady", "Ready"].map(met).join("\n")}
{{ range .spec.readinessGates }}
${met("{{ Quote .conditionType }}")}
{{ end }}
`;

const POD_STARTED = `${POD_CONDITIONS}
phase: Running
startTime: {{ Quote Now }}
{{ with NodeIPWith .spec.nodeName }}
hostIP: {{ Quote . }}
{{ end }}
{{ with PodIPWith .spec.nodeName (or .spec.hostNetwork false) .metadata.uid .metadata.name .metadata.namespace }}
podIP: {{ Quote . }}
{{ end }}
containerStatuses:
{{ range .spec.containers }}
${container(RUNNING)}
{{ end }}
{{ with .spec.initContainers }}
initContainerStatuses:
{{ range . }}
{{ if eq (or .restartPolicy "") "Always" }}
${container(RUNNING)}
{{ else }}
${container(`ready: true, ${EXITED}`)}
{{ end }}
{{ end }}
{{ end }}
`;

const POD_SUCCEEDED = `
phase: Succeeded
conditions:
- { type: Ready, status: "False", reason: PodCompleted, lastTransitionTime: {{ Quote Now }} }
- { type: ContainersReady, status: "False", reason: PodCompleted, lastTransitionTime: {{ Quote Now }} }
containerStatuses:
{{ range .spec.containers }}
${container(`ready: false, ${EXITED}`)}
{{ end }}
`;

/** Those that have a counterpart among kwok's own bear its name, so that applying that one replaces ours. */
export const STAGES: readonly KubernetesObject[] = [
  stage("node-initialize", "Node", [isNot(READY, "True")], { statusTemplate: NODE_UP }),
  stage("pod-ready", "Pod", [NOT_DELETED, is(PHASE, "Pending")], { statusTemplate: POD_STARTED }),
  // Kubernetes marks the pods of a silent node as not ready, and leaves it to the kubelet to undo that.
  stage(
    "pod-recover",
    "Pod",
    [
      NOT_DELETED,
      is(PHASE, "Running"),
      is(READY, "False"),
      is('.status.conditions.[] | select(.type == "ContainersReady") | .status', "True"),
      isNot(OWNER, "Job"),
    ],
    { statusTemplate: POD_CONDITIONS },
  ),
  stage("pod-complete", "Pod", [NOT_DELETED, is(PHASE, "Running"), is(OWNER, "Job")], {
    statusTemplate: POD_SUCCEEDED,
  }),
  stage("pod-delete", "Pod", [DELETED], { delete: true }),
];
