// What kubeadm keeps in the cluster's objects: its ConfigMaps, its two addons, and each Node's labels and taints.
import { ignoring } from "../../base/errors.ts";
import { getPath, isList, type JsonRecord } from "../../base/records.ts";
import { NODES_AT_ONCE } from "../../base/work.ts";
import type { ClusterRecord, KubernetesApi } from "../../contract/cluster.ts";
import type { Workload } from "../../plan/system-objects.ts";
import type { LiveCluster, Run } from "../context/context.ts";
import { CONTROL_PLANE_TAINT, findNode } from "../kubernetes/nodes.ts";
import { listObjects, patchObject, pathOf } from "../kubernetes/objects.ts";
import { type Condition, readyTimeout, waitFor } from "../kubernetes/readiness.ts";
import type { NodeHandle } from "../node/handle.ts";
import { type Documents, documentsOf, isSame, type NodeFacts } from "./documents.ts";
import { awaitHealth, PROXY_PROBE, runProbes } from "./health.ts";
import { runPhases } from "./kubeadm.ts";
import { kubeletFlags } from "./plan.ts";
import { factsOf } from "./restart.ts";

const PROXY = "/apis/apps/v1/namespaces/kube-system/daemonsets/kube-proxy";
const PROXY_PODS = {
  resource: "pods",
  namespace: "kube-system",
  labelSelector: "k8s-app=kube-proxy",
} as const;
const DNS = "/apis/apps/v1/namespaces/kube-system/deployments/coredns";
const NOT_BALANCED = "node.kubernetes.io/exclude-from-external-load-balancers";
const ROLLOUT_LIMIT_MS = 120_000;

export interface RecordChange {
  /** The objects may be as any of these has them. */
  readonly from: readonly ClusterRecord[];
  readonly to: ClusterRecord;
}

export async function rewriteObjects(run: Run, live: LiveCluster, change: RecordChange): Promise<void> {
  const { controlPlane, nodes } = live.members;
  const facts = await factsOf(run, controlPlane);
  const documents = documentsOf(facts, { record: change.to, own: {} });
  const earlier = change.from.map((record) => ({
    record,
    documents: documentsOf(facts, { record, own: {} }),
  }));
  const differs = (pick: (documents: Documents, record: ClusterRecord) => unknown): boolean =>
    earlier.some((each) => !isSame(pick(each.documents, each.record), pick(documents, change.to)));

  if (differs(({ cluster, kubelet }) => [cluster, kubelet])) await uploadConfig(run, controlPlane, documents);
  if (change.to.config.extensions.apiOnly) return;
  await run.map(nodes, (node, run) => relabel(run, live.api, { node, facts, ...change }), {
    limit: NODES_AT_ONCE,
  });
  if (differs(({ cluster, proxy }, { env }) => [proxy, cluster.imageRepository, env]))
    await run.step("Restarting kube-proxy", (run) => rewriteProxy(run, live, documents));
  if (differs(({ cluster, init }) => [cluster.dns, cluster.imageRepository, init.patches]))
    await run.step("Restarting CoreDNS", (run) => rewriteDns(run, live, documents));
}

export function uploadConfig(run: Run, controlPlane: NodeHandle, documents: Documents): Promise<void> {
  return runPhases(run, controlPlane, ["upload-config/kubeadm", "upload-config/kubelet"], documents);
}

/** A cluster whose user has removed kube-proxy is left without it. */
export async function rewriteProxy(
  run: Run,
  { api, members }: LiveCluster,
  documents: Documents,
): Promise<void> {
  const before = await readWorkload(api, PROXY, run);
  if (!before) return;
  const serving = await run.map(members.nodes, async (node, run) =>
    (await runProbes(node, [PROXY_PROBE], run)).silent.length === 0 ? [node] : [],
  );
  const old = await listObjects(api, PROXY_PODS, run);
  await runPhases(run, members.controlPlane, ["addon/kube-proxy"], documents);
  // kubeadm replaces the whole DaemonSet, which an addon or the user may have kept off some nodes.
  const affinity = getPath(before, ["spec", "template", "spec", "affinity"]);
  if (affinity)
    await api.request(
      { method: "PATCH", path: PROXY, body: { spec: { template: { spec: { affinity } } } } },
      run,
    );
  const image = (await readWorkload(api, PROXY, run))?.spec.template.spec.containers[0]?.image;
  const since = (await members.controlPlane.run({ argv: ["date", "--utc", "+%FT%TZ"] }, run)).trim();
  // It reads its config only as it starts, and its rules serve on meanwhile.
  await api.request({ method: "DELETE", path: pathOf(PROXY_PODS) }, run);

  for (const node of serving.flat()) {
    const name = await node.kubernetesName(run);
    const isReplaced: Condition = async (signal) => {
      const pods = await listObjects(
        api,
        { ...PROXY_PODS, fieldSelector: `spec.nodeName=${name}` },
        { signal },
      );
      const isOld = pods.some(
        ({ metadata, spec }) =>
          spec.containers[0]?.image !== image || old.some((pod) => pod.metadata.uid === metadata.uid),
      );
      return isOld ? `kube-proxy to be replaced on ${node.name}` : undefined;
    };
    await waitFor([isReplaced], { signal: run.signal, progress: run.progress, timeoutMs: ROLLOUT_LIMIT_MS });
    await awaitHealth(run, node, { probes: [PROXY_PROBE], since });
  }
}

/** kubeadm keeps the Corefile and the number of pods, but would slow down a readiness probe that was made quicker. */
export async function rewriteDns(
  run: Run,
  { api, members }: LiveCluster,
  documents: Documents,
): Promise<void> {
  const [container] = (await readWorkload(api, DNS, run))?.spec.template.spec.containers ?? [];
  if (!container) return;
  await rollingOut(run, api, DNS, async () => {
    await runPhases(run, members.controlPlane, ["addon/coredns"], documents);
    const [periodSeconds, failureThreshold] = ["periodSeconds", "failureThreshold"].map((key) =>
      getPath(container, ["readinessProbe", key]),
    );
    if (periodSeconds === undefined) return;
    const containers = [{ name: container.name, readinessProbe: { periodSeconds, failureThreshold } }];
    const body = { spec: { template: { spec: { containers } } } };
    await api.request(
      { method: "PATCH", path: DNS, body, contentType: "application/strategic-merge-patch+json" },
      run,
    );
  });
}

/** Changes a Deployment or a DaemonSet, and waits for its new pods if it had any that were ready. */
export async function rollingOut(
  run: Run,
  api: KubernetesApi,
  path: string,
  change: () => Promise<void>,
): Promise<void> {
  const isDaemonSet = path.includes("/daemonsets/");
  const [wanted, ready, ...others] = isDaemonSet
    ? ["status.desiredNumberScheduled", "status.numberReady", "status.updatedNumberScheduled"]
    : ["spec.replicas", "status.readyReplicas", "status.updatedReplicas", "status.replicas"];
  const wasWorking = Boolean(getPath(await readWorkload(api, path, run), ready.split(".")));
  await change();
  const isRolledOut: Condition = async (signal) => {
    const workload = await readWorkload(api, path, { signal });
    const count = (field: string): number => Number(getPath(workload, field.split(".")) ?? 0);
    const isDone =
      count("status.observedGeneration") >= count("metadata.generation") &&
      [ready, ...others].every((field) => count(field) === count(wanted));
    return isDone ? undefined : `the new pods of ${workload?.metadata.name ?? path}`;
  };
  if (wasWorking)
    await waitFor([isRolledOut], { signal: run.signal, progress: run.progress, timeoutMs: ROLLOUT_LIMIT_MS });
}

export async function readWorkload(
  api: KubernetesApi,
  path: string,
  { signal }: { readonly signal: AbortSignal },
): Promise<Workload | undefined> {
  return (await api.request({ path }, { signal }).catch(ignoring("NOT_FOUND"))) as Workload | undefined;
}

/** A kubelet gives its Node labels and taints only as it registers. */
async function relabel(
  run: Run,
  api: KubernetesApi,
  { node, facts, from, to }: RecordChange & { readonly node: NodeHandle; readonly facts: NodeFacts },
): Promise<void> {
  const own = { ...facts, name: node.name, role: node.role as NodeFacts["role"] };
  const after = registrationOf(own, to);
  const before = from.map((record) => registrationOf(own, record));
  if (before.every((each) => isSame(each, after))) return;
  // A lone node runs ordinary pods. It goes on doing so when it gains others, since their volumes may lie there.
  const dropped = [...before.flatMap(({ taints }) => taints), ...after.taints];
  const labels = {
    ...Object.fromEntries(before.flatMap((each) => Object.keys(each.labels)).map((key) => [key, null])),
    ...after.labels,
    ...(after.isLone && { [NOT_BALANCED]: null }),
  };
  const isPatched: Condition = async (signal) => {
    const object = await findNode(api, node, { signal });
    if (!object) return undefined;
    const { name, resourceVersion } = object.metadata;
    const kept = (object.spec?.taints ?? []).filter(
      (taint) =>
        !dropped.some((each) => each.key === taint.key && each.effect === getPath(taint, ["effect"])),
    );
    const taints = [...kept, ...after.taints].filter(
      ({ key }) => !after.isLone || key !== CONTROL_PLANE_TAINT,
    );
    const patch = { metadata: { resourceVersion, labels }, spec: { taints } };
    const patched = await patchObject(api, { resource: "nodes", name, patch }, { signal }).catch(
      ignoring("CONFLICT"),
    );
    return patched ? undefined : `node ${name} to take its labels`;
  };
  await waitFor([isPatched], { signal: run.signal, timeoutMs: readyTimeout({}) });
}

function registrationOf(
  facts: NodeFacts,
  record: ClusterRecord,
): { labels: Record<string, string>; taints: JsonRecord[]; isLone: boolean } {
  const documents = documentsOf(facts, { record, own: {} });
  const pairs = (kubeletFlags(documents).get("node-labels") ?? []).join(",").split(",").filter(Boolean);
  const taints = getPath(documents.init, ["nodeRegistration", "taints"]);
  return {
    labels: Object.fromEntries(
      pairs
        .map((pair) => pair.split("=").map((part) => part.trim()))
        .map(([key = "", value = ""]) => [key, value]),
    ),
    taints: isList(taints) ? (taints as JsonRecord[]) : [],
    isLone: record.config.cluster.nodes.length === 1,
  };
}
