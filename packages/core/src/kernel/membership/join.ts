import type { Cancel } from "../../base/cancel.ts";
import type { Work } from "../../base/work.ts";
import type { ClusterRecord, KubernetesApi } from "../../contract/cluster.ts";
import type { LiveCluster } from "../context/context.ts";
import { pathOf } from "../kubernetes/objects.ts";
import { removeEtcdMember } from "../node/etcd.ts";
import type { NodeHandle } from "../node/handle.ts";
import { joinControlPlane, joinWorker } from "../node/kubeadm.ts";
import { balanceOver, deleteNodeObject, requestWithRetry } from "./membership.ts";

const SECRETS = { resource: "secrets", namespace: "kube-system" } as const;
// A token is revoked after the join. This only bounds one left by a crash, and allows for a skewed clock.
const LIFETIME_MS = 24 * 3_600_000;

/** Joins a prepared node, whose token has been issued. */
export async function joinRunningCluster(
  work: Work,
  node: NodeHandle,
  { members, api, record }: LiveCluster & { readonly record: ClusterRecord },
): Promise<void> {
  const isControlPlane = node.role === "control-plane";
  // A former node of this name may have lost its container without leaving the cluster.
  if (isControlPlane) await removeEtcdMember(members.controlPlane, node, work);
  await deleteNodeObject(api, node.name, work);

  await (isControlPlane ? joinControlPlane(work, node, members.controlPlane) : joinWorker(work, node));
  if (isControlPlane) await balanceOver([...members.controlPlanes, node], { ...members, record }, work);
}

/** Lets one node join, however long ago the cluster's first token expired. */
export async function issueToken(api: KubernetesApi, token: string, options: Cancel): Promise<void> {
  const [id, secret] = token.split(".");
  const body = {
    metadata: { name: secretName(token) },
    type: "bootstrap.kubernetes.io/token",
    stringData: {
      "token-id": id,
      "token-secret": secret,
      expiration: new Date(Date.now() + LIFETIME_MS).toISOString(),
      "usage-bootstrap-authentication": "true",
      "usage-bootstrap-signing": "true",
      "auth-extra-groups": "system:bootstrappers:kubeadm:default-node-token",
    },
  };
  await requestWithRetry(api, { method: "POST", path: pathOf(SECRETS), body }, options);
}

export function revokeToken(api: KubernetesApi, token: string, options: Cancel): Promise<void> {
  return requestWithRetry(
    api,
    { method: "DELETE", path: pathOf({ ...SECRETS, name: secretName(token) }) },
    options,
  );
}

function secretName(token: string): string {
  return `bootstrap-token-${token.slice(0, token.indexOf("."))}`;
}
