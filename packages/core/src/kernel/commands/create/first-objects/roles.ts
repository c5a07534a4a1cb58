import type { KubernetesObject } from "../../../../contract/cluster.ts";

const RBAC = "rbac.authorization.k8s.io";
const apiVersion = `${RBAC}/v1`;
const READER = "kindred:startup-config-reader";

/**
 * kubeadm's last phases need this role, which the API server writes only after its pause. The server then finds it,
 * and adds its own labels and whatever rule is missing.
 */
export const CLUSTER_ADMIN: KubernetesObject = {
  apiVersion,
  kind: "ClusterRole",
  metadata: { name: "cluster-admin" },
  rules: [
    { apiGroups: ["*"], resources: ["*"], verbs: ["*"] },
    { nonResourceURLs: ["*"], verbs: ["*"] },
  ],
};

/**
 * A kubelet may read a ConfigMap once the API server's authorizer has seen a pod of that node use it. In a busy start
 * the kubelet often asks first, is refused, and backs off for over a second. So every node may read these, which hold
 * no secret.
 */
export const CONFIG_ACCESS: readonly KubernetesObject[] = [
  ...letNodesRead("ClusterRole", { name: READER }, ["kube-root-ca.crt"]),
  ...letNodesRead("Role", { name: READER, namespace: "kube-system" }, ["coredns", "kube-proxy"]),
];

function letNodesRead(
  kind: string,
  metadata: { readonly name: string; readonly namespace?: string },
  resourceNames: readonly string[],
): KubernetesObject[] {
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
