// An addon's first pod is written ahead of its controller, and already bound. It has no owner: the controller adopts
// it, and so adds its own references and annotations.
import { createHash } from "node:crypto";
import { ignoring } from "../../../../base/errors.ts";
import type { JsonRecord } from "../../../../base/records.ts";
import { pollFor } from "../../../../base/wait.ts";
import type { Work } from "../../../../base/work.ts";
import type { KubernetesApi, KubernetesObject } from "../../../../contract/cluster.ts";
import { joinPairs } from "../../../../plan/kubeadm/generate.ts";
import { listObjects, patchObject } from "../../../kubernetes/objects.ts";
import type { NewObject } from "./create-object.ts";

const REVISION_LABEL = "controller-revision-hash";
const REVISION_LIMIT_MS = 60_000;
/** What the controllers' hashes are written in. */
const HASH_LETTERS = "456789bcdf";

type Labels = Readonly<Record<string, string>>;

interface Template {
  readonly metadata: { readonly labels: Labels };
  readonly spec: {
    readonly hostNetwork?: boolean;
    readonly tolerations?: readonly JsonRecord[];
  } & JsonRecord;
}

interface Owner extends KubernetesObject {
  readonly spec: { readonly selector: { readonly matchLabels: Labels }; readonly template: Template };
}

export function isOwner(object: KubernetesObject): object is Owner {
  return object.kind === "DaemonSet" || object.kind === "Deployment";
}

/** What to write before the owner, in order. A controller that finds the owner then finds these too. */
export function firstPodOf(owner: Owner, nodeName: string): NewObject[] {
  return owner.kind === "DaemonSet" ? daemonPod(owner, nodeName) : replicaSetAndPod(owner, nodeName);
}

function daemonPod({ metadata, spec: { template } }: Owner, nodeName: string): NewObject[] {
  const { affinity, hostNetwork, tolerations = [] } = template.spec;
  // The controller would merge its own with these.
  if (affinity !== undefined || tolerations.some(({ key }) => key !== undefined)) return [];
  const tolerate = (effect: string, ...taints: string[]): JsonRecord[] =>
    taints.map((taint) => ({ key: `node.kubernetes.io/${taint}`, operator: "Exists", effect }));
  const onNode = { matchFields: [{ key: "metadata.name", operator: "In", values: [nodeName] }] };
  const spec = {
    ...template.spec,
    affinity: {
      nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [onNode] } },
    },
    tolerations: [
      ...tolerations,
      ...tolerate("NoExecute", "not-ready", "unreachable"),
      ...tolerate("NoSchedule", "disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"),
      ...(hostNetwork ? tolerate("NoSchedule", "network-unavailable") : []),
    ],
  };
  // By this label, the controller knows that the pod is up to date.
  const labels = { ...template.metadata.labels, "pod-template-generation": "1" };
  return [boundPod(metadata, { metadata: { ...template.metadata, labels }, spec }, nodeName)];
}

/**
 * A Deployment finds its ReplicaSet by comparing templates, so the hash is only a name. The set has one replica, and gets
 * its annotations as the controller scales it up.
 */
function replicaSetAndPod({ metadata: { name, namespace }, spec }: Owner, nodeName: string): NewObject[] {
  const digest = createHash("sha256").update(JSON.stringify(spec.template)).digest().subarray(0, 10);
  const hash = [...digest].map((byte) => HASH_LETTERS[byte % HASH_LETTERS.length]).join("");
  const withHash = (labels: Labels): Labels => ({ ...labels, "pod-template-hash": hash });
  const labels = withHash(spec.template.metadata.labels);
  const template = { ...spec.template, metadata: { ...spec.template.metadata, labels } };
  const metadata = { name: `${name}-${hash}`, namespace, labels };
  const selector = { matchLabels: withHash(spec.selector.matchLabels) };
  return [
    { apiVersion: "apps/v1", kind: "ReplicaSet", metadata, spec: { replicas: 1, selector, template } },
    boundPod(metadata, template, nodeName),
  ];
}

function boundPod(
  { name, namespace }: { readonly name: string; readonly namespace?: string | undefined },
  template: Template,
  nodeName: string,
): NewObject {
  const metadata = { ...template.metadata, generateName: `${name}-`, namespace };
  return { apiVersion: "v1", kind: "Pod", metadata, spec: { ...template.spec, nodeName } };
}

/** Only a DaemonSet's controller can compute its hash. This waits for that, and gives it to the pod that lacks it. */
export async function labelWithRevision(work: Work, api: KubernetesApi, daemonSet: Owner): Promise<void> {
  const { namespace } = daemonSet.metadata;
  const labelSelector = joinPairs(daemonSet.spec.selector.matchLabels);
  const readHash = async (signal: AbortSignal): Promise<string | undefined> => {
    const target = { resource: "controllerrevisions", namespace, labelSelector } as const;
    return (await listObjects(api, target, { signal }))[0]?.metadata.labels?.[REVISION_LABEL];
  };
  const hash = await pollFor(readHash, {
    signal: work.signal,
    timeoutMs: REVISION_LIMIT_MS,
    intervalMs: 100,
  });
  if (hash === undefined) throw new Error(`DaemonSet ${daemonSet.metadata.name} has no revision`);
  const lacking = {
    resource: "pods",
    namespace,
    labelSelector: `${labelSelector},!${REVISION_LABEL}`,
  } as const;
  const patch = { metadata: { labels: { [REVISION_LABEL]: hash } } };
  for (const { metadata } of await listObjects(api, lacking, work))
    await patchObject(api, { resource: "pods", namespace, name: metadata.name, patch }, work).catch(
      ignoring("NOT_FOUND"),
    );
}
