import type { ClusterConfig } from "../../contract/config.ts";
import { needsBalancer } from "../../contract/names.ts";
import { KUBEADM_V1BETA3, kubeadmApiVersion } from "./generate.ts";
import { POD_PATCHES } from "./pod-patches.ts";
import type { KubernetesVersion } from "./version.ts";

export interface TuningInput {
  readonly cluster: ClusterConfig;
  readonly version: KubernetesVersion;
}

/** A merge patch for any API version, with arguments in map form. */
export interface TuningPatch {
  readonly kind: string;
  readonly [field: string]: unknown;
}

/** What kindred changes in kind's documents. A user's patches are applied after these. */
export function tuningPatches({ cluster, version }: TuningInput): TuningPatch[] {
  // With no one to lose to, an election only delays each start by the length of a stale lease.
  const election = needsBalancer(cluster.nodes) ? {} : { "leader-elect": "false" };
  // A dozen RSA keys take seconds to generate. The two keys that clients see are made apart, and stay RSA.
  const keys =
    kubeadmApiVersion(version) === KUBEADM_V1BETA3
      ? { featureGates: { PublicKeysECDSA: true } }
      : { encryptionAlgorithm: "ECDSA-P256" };
  return [
    {
      kind: "ClusterConfiguration",
      ...keys,
      // Its controllers start one by one, each after several requests.
      controllerManager: { extraArgs: { ...election, "kube-api-qps": "200", "kube-api-burst": "400" } },
      scheduler: { extraArgs: election },
    },
    ...["InitConfiguration", "JoinConfiguration"].map((kind) => ({
      kind,
      patches: { directory: POD_PATCHES },
    })),
    // kind removes a lone node's taint afterwards. Never adding it spares the first pods a retry.
    ...(cluster.nodes.length === 1 ? [{ kind: "InitConfiguration", nodeRegistration: { taints: [] } }] : []),
  ];
}
