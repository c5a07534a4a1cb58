import type { KubernetesObject } from "../../contract/cluster.ts";

const RBAC = "rbac.authorization.k8s.io";

interface Names {
  readonly account: { readonly name: string; readonly namespace: string };
  readonly role: string;
  readonly binding: string;
}

/** A ServiceAccount that may do these things anywhere in the cluster. */
export function accountWith({ account, role, binding }: Names, rules: readonly object[]): KubernetesObject[] {
  return [
    { apiVersion: "v1", kind: "ServiceAccount", metadata: account },
    { apiVersion: `${RBAC}/v1`, kind: "ClusterRole", metadata: { name: role }, rules },
    {
      apiVersion: `${RBAC}/v1`,
      kind: "ClusterRoleBinding",
      metadata: { name: binding },
      roleRef: { apiGroup: RBAC, kind: "ClusterRole", name: role },
      subjects: [{ kind: "ServiceAccount", ...account }],
    },
  ];
}

export function fromField(name: string, fieldPath: string): object {
  return { name, valueFrom: { fieldRef: { fieldPath } } };
}
