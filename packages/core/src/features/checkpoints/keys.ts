// The kinds of etcd key that checkpoints treat in their own way.
import { KindredError } from "../../base/errors.ts";
import { quote, suggest } from "../../base/wording.ts";
import type { Entry } from "./etcd/client.ts";
import { isIn, lookUp, placeOf, REGISTRY } from "./etcd/objects.ts";

/** These say where the API servers are, or are signed with tokens that expire. */
const CONTROL_PLANES_OWN =
  /^\/registry\/((master|peerserver)leases\/|(services\/endpoints|endpointslices)\/default\/kubernetes$|configmaps\/kube-public\/cluster-info$)/;
/** Keys with a time limit are told by name, since etcd 3.7 leaves that out of a list of keys. */
const EXPIRING = /^\/registry\/(events\/|secrets\/kube-system\/bootstrap-token-)/;
const SLICE_CONTROLLERS = ["endpointslice-controller.k8s.io", "endpointslicemirroring-controller.k8s.io"];
const MOST_NAMED = 5;

export function isLeftAlone(key: string): boolean {
  return CONTROL_PLANES_OWN.test(key);
}

/** Whether the key goes by itself in time. A rewind deletes a new one, and never puts an old one back. */
export function expires({ key }: { readonly key: string }): boolean {
  return EXPIRING.test(key);
}

/** Whether the key is of a CronJob's Job or pod, whose name goes on with the minute of the run. */
export function isCronJobRun(key: string, all: { has(key: string): boolean }): boolean {
  const [, cronJob] = /^\/registry\/(?:jobs|pods)\/(.+)-\d{8}(?:-|$)/.exec(key) ?? [];
  return cronJob !== undefined && all.has(`${REGISTRY}cronjobs/${cronJob}`);
}

/** Whether the key is the Lease of one of these Nodes. A kubelet may take ten seconds to make its first. */
export function isHeartbeat(key: string, all: { has(key: string): boolean }): boolean {
  const [, node] = /^\/registry\/leases\/kube-node-lease\/(.+)/.exec(key) ?? [];
  return node !== undefined && all.has(`${REGISTRY}minions/${node}`);
}

/** Whether it is an EndpointSlice that one of Kubernetes' own controllers keeps up to date. */
export function isManagedSlice({ key, value }: Pick<Entry, "key" | "value">): boolean {
  return (
    isIn("endpointslices", key) &&
    SLICE_CONTROLLERS.includes(lookUp(value, "labels", "endpointslice.kubernetes.io/managed-by") ?? "")
  );
}

/** Such as `pods default/web, jobs default/backup and 3 more`. */
export function describeKeys(keys: readonly string[]): string {
  const named = keys.slice(0, MOST_NAMED).map((key) => `${placeOf(key).resource} ${placeOf(key).name}`);
  return named.join(", ") + (keys.length > MOST_NAMED ? ` and ${keys.length - MOST_NAMED} more` : "");
}

export function requireNamespaces(names: readonly string[], all: readonly { readonly key: string }[]): void {
  const known = all.filter(({ key }) => isIn("namespaces", key)).map(({ key }) => placeOf(key).name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const message = `the checkpoint has no namespace ${quote(unknown)} to restart: ${suggest(unknown, known)}`;
  throw new KindredError("INVALID_ARGUMENT", message);
}
