import type { NodeFile } from "../cluster/types.ts";

export const POD_PATCHES = "/kind/kindred-patches";
export const SELF_SIGNING = ["kube-controller-manager", "kube-scheduler"];

/** Where a component finds its self-signed serving certificate, or else saves a new one. */
export function certificateDirectoryOf(component: string): string {
  return `/var/lib/kindred/${component}`;
}

/** kubeadm's patch files. In its config, the volume would be lost to any `extraVolumes` of the user's. */
export function podPatchFiles(): NodeFile[] {
  return SELF_SIGNING.map((component) => {
    const [name, path] = ["serving-certificate", certificateDirectoryOf(component)];
    const operations = [
      { op: "add", path: "/spec/volumes/-", value: { name, hostPath: { path, type: "DirectoryOrCreate" } } },
      { op: "add", path: "/spec/containers/0/volumeMounts/-", value: { name, mountPath: path } },
      // First, so that a user's own flag wins.
      { op: "add", path: "/spec/containers/0/command/1", value: `--cert-dir=${path}` },
    ];
    return { path: `${POD_PATCHES}/${component}+json.json`, content: JSON.stringify(operations) };
  });
}
