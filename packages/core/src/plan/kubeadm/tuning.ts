import { getPath, type JsonRecord } from "../../base/records.ts";
import type { ClusterConfig } from "../../contract/config.ts";
import { needsBalancer } from "../../contract/names.ts";
import { KUBEADM_V1BETA3, kubeadmApiVersion } from "./generate.ts";
import { readFlags } from "./merge.ts";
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

/** Flags that `--leader-elect=false` would overrule. It beats `leaderElection` in the scheduler's `--config` file too. */
const ELECTION_FLAGS = /^(config|leader-elect-.*|enable-leader-migration)$/;

/**
 * What kindred changes in kind's documents. A user's patches are applied after these. `patched` is the
 * ClusterConfiguration with those patches, which shows where the tuning must give way to another setting.
 */
export function tuningPatches({ cluster, version }: TuningInput, patched: JsonRecord = {}): TuningPatch[] {
  // With no one to lose to, an election only delays each start by the length of a stale lease.
  const election = (component: string): Record<string, string> => {
    if (needsBalancer(cluster.nodes)) return {};
    const flags = [...readFlags(getPath(patched, [component, "extraArgs"])).keys()];
    // "true" is kubeadm's default. It is spelled out, so that a JSON patch finds the same paths either way.
    return { "leader-elect": String(flags.some((name) => ELECTION_FLAGS.test(name))) };
  };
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
      controllerManager: {
        extraArgs: { ...election("controllerManager"), "kube-api-qps": "200", "kube-api-burst": "400" },
      },
      scheduler: { extraArgs: election("scheduler") },
    },
    ...["InitConfiguration", "JoinConfiguration"].map((kind) => ({
      kind,
      patches: { directory: POD_PATCHES },
    })),
    // kind removes a lone node's taint afterwards. Never adding it spares the first pods a retry.
    ...(cluster.nodes.length === 1 ? [{ kind: "InitConfiguration", nodeRegistration: { taints: [] } }] : []),
  ];
}
