import type { Cancel } from "../../base/cancel.ts";
import type { KubernetesApi } from "../../contract/cluster.ts";
import { requestWithRetry } from "./membership.ts";

const SECRETS = "/api/v1/namespaces/kube-system/secrets";
// It is revoked after the join. This only bounds one left by a crash, and allows for a skewed clock.
const LIFETIME_MS = 24 * 3_600_000;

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
  await requestWithRetry(api, { method: "POST", path: SECRETS, body }, options);
}

export function revokeToken(api: KubernetesApi, token: string, options: Cancel): Promise<void> {
  return requestWithRetry(api, { method: "DELETE", path: `${SECRETS}/${secretName(token)}` }, options);
}

function secretName(token: string): string {
  return `bootstrap-token-${token.slice(0, token.indexOf("."))}`;
}
