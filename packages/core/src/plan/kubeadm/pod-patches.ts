import type { NodeFile } from "../../contract/cluster.ts";

export const POD_PATCHES = "/kind/kindred-patches";
export const SELF_SIGNING = ["kube-controller-manager", "kube-scheduler"];

/** Even a lone member waits out a random part of the election timeout, by default a second, at each start. */
const QUICK_ELECTION = ["--heartbeat-interval=40", "--election-timeout=200"];

export interface PodPatchInput {
  readonly isLoneControlPlane: boolean;
  /** The `etcd` section of ClusterConfiguration, with the user's patches. */
  readonly etcd: unknown;
}

/** Where a component finds its self-signed serving certificate, or else saves a new one. */
export function certificateDirectoryOf(component: string): string {
  return `/var/lib/kindred/${component}`;
}

/**
 * kubeadm's patch files. In its config, a volume would be lost to any `extraVolumes` of the user's, and a
 * flag for the local etcd would clash with an external one.
 */
export function podPatchFiles({ isLoneControlPlane, etcd }: PodPatchInput): NodeFile[] {
  const certificates = SELF_SIGNING.map((component) => {
    const [name, path] = ["serving-certificate", certificateDirectoryOf(component)];
    return patchFile(component, [
      { op: "add", path: "/spec/volumes/-", value: { name, hostPath: { path, type: "DirectoryOrCreate" } } },
      { op: "add", path: "/spec/containers/0/volumeMounts/-", value: { name, mountPath: path } },
      addFlag(`--cert-dir=${path}`),
    ]);
  });
  // etcd checks the two against each other, so a user who sets one keeps the other's default.
  const isTimed = /heartbeat.interval|election.timeout/i.test(JSON.stringify(etcd ?? {}));
  const election = isLoneControlPlane && !isTimed ? [patchFile("etcd", QUICK_ELECTION.map(addFlag))] : [];
  return [...certificates, ...election];
}

/** It comes first, so that a user's own flag wins. */
function addFlag(value: string): object {
  return { op: "add", path: "/spec/containers/0/command/1", value };
}

function patchFile(component: string, operations: readonly object[]): NodeFile {
  return { path: `${POD_PATCHES}/${component}+json.json`, content: JSON.stringify(operations) };
}
