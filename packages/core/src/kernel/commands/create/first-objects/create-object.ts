import { hasCode, KindredError } from "../../../../base/errors.ts";
import { poll } from "../../../../base/wait.ts";
import type { Work } from "../../../../base/work.ts";
import type { KubernetesApi } from "../../../../contract/cluster.ts";
import { rootOf } from "../../../kubernetes/objects.ts";

const RETRY_MS = 40;
const RETRY_LIMIT_MS = 5000;

/** The kinds that are written early. They are listed, since asking the server costs a request for each group. */
const NAMESPACED = [
  ...["ConfigMap", "DaemonSet", "Deployment", "Pod", "ReplicaSet"],
  ...["Role", "RoleBinding", "Service", "ServiceAccount"],
];
const CLUSTER_WIDE = ["ClusterRole", "ClusterRoleBinding", "PriorityClass"];

/** Unlike a `KubernetesObject`, it may leave its name to the server. */
export interface NewObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { readonly namespace?: string | undefined; readonly [field: string]: unknown };
  readonly [field: string]: unknown;
}

export function canCreate({ kind }: NewObject): boolean {
  return NAMESPACED.includes(kind) || CLUSTER_WIDE.includes(kind);
}

/** Creates the object, unless it exists. */
export function createObject(work: Work, api: KubernetesApi, object: NewObject): Promise<void> {
  return whileStarting(work, () => post(work, api, object));
}

/** One try, which resolves with `true`. */
export async function post({ signal }: Work, api: KubernetesApi, object: NewObject): Promise<true> {
  const { apiVersion, kind, metadata } = object;
  const parent = NAMESPACED.includes(kind) ? `/namespaces/${metadata.namespace ?? "default"}` : "";
  const resource = `${kind.toLowerCase().replace(/s$/, "se")}s`;
  const path = `${rootOf(apiVersion)}${parent}/${resource}?fieldManager=kindred`;
  await api.request({ method: "POST", path, body: object }, { signal }).catch((error: unknown) => {
    if (!hasCode(error, "CONFLICT")) throw error;
  });
  return true;
}

/**
 * Repeats an attempt until it resolves with `true`. An API server that has only just begun to answer refuses much that
 * it takes a moment later: it lacks its namespaces, its range of Service addresses and its admission's caches.
 */
export async function whileStarting({ signal }: Work, attempt: () => Promise<boolean>): Promise<void> {
  const deadline = performance.now() + RETRY_LIMIT_MS;
  const tryOnce = async (): Promise<boolean> => {
    const isLast = performance.now() > deadline;
    const isDone = await attempt().catch((error: unknown) => {
      if (isLast || !hasCode(error, "API_ERROR", "NOT_FOUND")) throw error;
      return false;
    });
    if (isLast && !isDone) throw new KindredError("NOT_READY", "the API server is slow to start");
    return isDone;
  };
  await poll(tryOnce, { signal, intervalMs: RETRY_MS });
}
