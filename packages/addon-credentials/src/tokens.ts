import { KindredError, type ClusterConfig, type KubernetesObject } from "@kindred/core";
import { nameOf, type Settings } from "./settings.ts";

export const TOKEN_GATE = "KubeletServiceAccountTokenForCredentialProviders";
export const AUDIENCE_VERB = "request-serviceaccounts-token-audience";

export function refuseClosedGate(settings: Settings, cluster: ClusterConfig): void {
  const plugin = settings.find(({ tokenAttributes }) => tokenAttributes);
  if (!plugin || cluster.featureGates[TOKEN_GATE] !== false) return;
  throw new KindredError(
    "INVALID_CREDENTIAL_PROVIDER",
    `The credential provider "${nameOf(plugin)}" has tokenAttributes, but featureGates turns ${TOKEN_GATE} off`,
    { remedy: "Remove one of the two." },
  );
}

/** Lets kubelets ask for tokens with the plugins' audiences, and no others. */
export function audienceRbac(settings: Settings): KubernetesObject[] {
  const audiences = new Set(
    settings.flatMap(({ tokenAttributes }) => tokenAttributes?.serviceAccountTokenAudience ?? []),
  );
  if (audiences.size === 0) return [];
  const apiGroup = "rbac.authorization.k8s.io";
  const common = {
    apiVersion: `${apiGroup}/v1`,
    metadata: { name: "kindred:credential-provider-audiences" },
  };
  return [
    {
      ...common,
      kind: "ClusterRole",
      rules: [{ apiGroups: [""], verbs: [AUDIENCE_VERB], resources: [...audiences] }],
    },
    {
      ...common,
      kind: "ClusterRoleBinding",
      roleRef: { apiGroup, kind: "ClusterRole", name: common.metadata.name },
      subjects: [{ apiGroup, kind: "Group", name: "system:nodes" }],
    },
  ];
}
