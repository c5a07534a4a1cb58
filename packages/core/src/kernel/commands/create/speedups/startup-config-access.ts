import type { KubernetesObject } from "../../../../contract/cluster.ts";

const RBAC = "rbac.authorization.k8s.io";
const NAME = "kindred:startup-config-reader";

/**
 * A kubelet may read a ConfigMap once the API server's authorizer has seen a pod of that node use it. In a
 * busy start the kubelet often asks first, is refused, and backs off for over a second. So every node may
 * read these, which hold no secret.
 */
export const STARTUP_CONFIG_ACCESS: readonly KubernetesObject[] = [
  ...grant("ClusterRole", { name: NAME }, ["kube-root-ca.crt"]),
  ...grant("Role", { name: NAME, namespace: "kube-system" }, ["coredns", "kube-proxy"]),
];

function grant(
  kind: string,
  metadata: { readonly name: string; readonly namespace?: string },
  resourceNames: readonly string[],
): KubernetesObject[] {
  const apiVersion = `${RBAC}/v1`;
  const rule = { apiGroups: [""], resources: ["configmaps"], resourceNames, verbs: ["get", "list", "watch"] };
  return [
    { apiVersion, kind, metadata, rules: [rule] },
    {
      apiVersion,
      kind: `${kind}Binding`,
      metadata,
      roleRef: { apiGroup: RBAC, kind, name: metadata.name },
      subjects: [{ apiGroup: RBAC, kind: "Group", name: "system:nodes" }],
    },
  ];
}
