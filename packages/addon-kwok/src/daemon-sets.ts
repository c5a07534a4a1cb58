import { isDeepStrictEqual } from "node:util";
import { ignoring } from "@kindred/core/provider";
import { comesTrue, type Connection, type Metadata } from "./api.ts";
import { NOT_SIMULATED } from "./manifests.ts";

interface Term {
  readonly matchExpressions?: readonly object[];
}

interface Affinity {
  readonly nodeAffinity?: {
    readonly requiredDuringSchedulingIgnoredDuringExecution?: { readonly nodeSelectorTerms: readonly Term[] };
  };
}

interface PodSpec {
  readonly affinity?: Affinity;
  readonly containers: readonly { readonly resources?: object }[];
}

interface DaemonSet {
  readonly metadata: Metadata;
  readonly spec: { readonly template: { readonly spec: PodSpec } };
  readonly status: { readonly observedGeneration?: number };
}

/** They tolerate every taint, so each simulated node would cost two pods that do nothing. */
const NETWORK_DAEMON_SETS = ["kindnet", "kube-proxy"];

export async function keepNetworkPodsOnRealNodes(connection: Connection): Promise<void> {
  await Promise.all(NETWORK_DAEMON_SETS.map((name) => restrict(connection, name)));
}

async function restrict({ api, signal }: Connection, name: string): Promise<void> {
  const path = `/apis/apps/v1/namespaces/kube-system/daemonsets/${name}`;
  const read = async (): Promise<DaemonSet | undefined> =>
    (await api.request({ path }, { signal }).catch(ignoring("NOT_FOUND"))) as DaemonSet | undefined;
  const daemonSet = await read();
  const spec = daemonSet && podPatch(name, daemonSet.spec.template.spec);
  if (!spec) return;

  const body = { spec: { template: { spec } } };
  const { metadata } = (await api.request({ method: "PATCH", path, body }, { signal })) as DaemonSet;
  // Until its controller has seen the change, it would still give new nodes a pod. That would only be waste.
  await comesTrue(
    async () => ((await read())?.status.observedGeneration ?? 0) >= (metadata.generation ?? 0),
    {
      signal,
      limitMs: 30_000,
    },
  );
}

/** A merge patch for the pods, or `undefined` if they have had it. Limits that a user sets later then stay. */
export function podPatch(daemonSet: string, pod: PodSpec): Partial<PodSpec> | undefined {
  const affinity = excludingSimulated(pod.affinity);
  if (!affinity || daemonSet !== "kindnet") return affinity && { affinity };
  // kindnetd keeps every pod in memory, simulated ones too, and many node images limit it to 50Mi.
  const containers = pod.containers.map((container) => ({
    ...container,
    resources: { ...container.resources, limits: undefined },
  }));
  return { affinity, containers };
}

/** A merge patch for the affinity, or `undefined` if it needs none. A node need only match one term. */
export function excludingSimulated(affinity: Affinity | undefined): Affinity | undefined {
  const terms = affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [
    {},
  ];
  const excludes = (term: Term): boolean =>
    term.matchExpressions?.some((expression) => isDeepStrictEqual(expression, NOT_SIMULATED)) ?? false;
  if (terms.every(excludes)) return undefined;
  const nodeSelectorTerms = terms.map((term) =>
    excludes(term) ? term : { ...term, matchExpressions: [...(term.matchExpressions ?? []), NOT_SIMULATED] },
  );
  return { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } };
}
