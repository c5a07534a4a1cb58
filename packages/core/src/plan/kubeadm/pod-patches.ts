import type { NodeFile } from "../../contract/cluster.ts";
import { isAtLeast, type KubernetesVersion } from "./version.ts";

export const POD_PATCHES = "/kind/kindred-patches";
/** It has a directory for each of these components, which finds its serving certificate there or else saves a new one. */
export const SERVING_CERTIFICATES = "/run/kindred-serving";
const SELF_SIGNING = ["kube-controller-manager", "kube-scheduler"];

/** Even a lone etcd member waits out a random part of the election timeout, by default a second, at each start. */
const QUICK_ELECTION = ["--heartbeat-interval=40", "--election-timeout=200"];

/** The last Kubernetes that is known to have etcd's feature gate. etcd refuses to start with an unknown one. */
const LAST_WITH_GATE = 37;

export interface PodPatchInput {
  readonly version: KubernetesVersion;
  readonly isLoneControlPlane: boolean;
  /** The `etcd` section of ClusterConfiguration, with the user's patches. */
  readonly etcd: unknown;
}

/**
 * kubeadm's patch files. In its config, a volume would be lost to any `extraVolumes` of the user's, and a
 * flag for the local etcd would clash with an external one.
 */
export function podPatchFiles(input: PodPatchInput): NodeFile[] {
  const certificates = SELF_SIGNING.map((component) => {
    const [name, path] = ["serving-certificate", `${SERVING_CERTIFICATES}/${component}`];
    return patchFile(component, [
      { op: "add", path: "/spec/volumes/-", value: { name, hostPath: { path, type: "DirectoryOrCreate" } } },
      { op: "add", path: "/spec/containers/0/volumeMounts/-", value: { name, mountPath: path } },
      addFlag(`--cert-dir=${path}`),
    ]);
  });
  const etcd = input.isLoneControlPlane ? quickElection(input) : noHashCheck(input);
  return [...certificates, ...(etcd.length > 0 ? [patchFile("etcd", etcd)] : [])];
}

function quickElection({ etcd }: PodPatchInput): object[] {
  // etcd checks the two against each other, so a user who sets one keeps the other's default.
  const isTimed = /heartbeat.interval|election.timeout/i.test(JSON.stringify(etcd ?? {}));
  return isTimed ? [] : QUICK_ELECTION.map(addFlag);
}

/**
 * An etcd member asks its peers for their hashes before it answers them. So members that start together wait for each
 * other, 7 seconds at a time, and compare nothing.
 */
function noHashCheck({ etcd, version }: PodPatchInput): object[] {
  // Another version of etcd may name the setting differently.
  if (isAtLeast(version, LAST_WITH_GATE + 1) || /corrupt|imageTag/i.test(JSON.stringify(etcd ?? {})))
    return [];
  const value = isAtLeast(version, 34)
    ? "--feature-gates=InitialCorruptCheck=false"
    : "--experimental-initial-corrupt-check=false";
  // This flag comes last, after kubeadm's own.
  return [{ op: "add", path: "/spec/containers/0/command/-", value }];
}

/** The flag comes first, so that a user's own flag wins. */
function addFlag(value: string): object {
  return { op: "add", path: "/spec/containers/0/command/1", value };
}

function patchFile(component: string, operations: readonly object[]): NodeFile {
  return { path: `${POD_PATCHES}/${component}+json.json`, content: JSON.stringify(operations) };
}
