import type { KubernetesObject } from "../../../contract/cluster.ts";

const RBAC = "rbac.authorization.k8s.io";

interface Names {
  readonly account: { readonly name: string; readonly namespace: string };
  readonly role: string;
  readonly binding: string;
}

/** A ServiceAccount that may do these things anywhere in the cluster. */
export function accountWith(names: Names, rules: readonly object[]): KubernetesObject[] {
  return [
    { apiVersion: "v1", kind: "ServiceAccount", metadata: names.account },
    ...grant("ClusterRole", names, rules),
  ];
}

/** A Role holds only in the account's own namespace. */
export function grant(
  kind: "Role" | "ClusterRole",
  { account, role, binding }: Names,
  rules: readonly object[],
): KubernetesObject[] {
  const scope = kind === "Role" && { namespace: account.namespace };
  return [
    { apiVersion: `${RBAC}/v1`, kind, metadata: { name: role, ...scope }, rules },
    {
      apiVersion: `${RBAC}/v1`,
      kind: `${kind}Binding`,
      metadata: { name: binding, ...scope },
      roleRef: { apiGroup: RBAC, kind, name: role },
      subjects: [{ kind: "ServiceAccount", ...account }],
    },
  ];
}

export function fromField(name: string, fieldPath: string): object {
  return { name, valueFrom: { fieldRef: { fieldPath } } };
}
