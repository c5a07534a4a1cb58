import { KindredError, type ClusterConfig, type NodeFile } from "@kindred/core";
import { nameOf, type Settings } from "./settings.ts";

export const CONFIG_FLAG = "image-credential-provider-config";
export const BIN_DIR_FLAG = "image-credential-provider-bin-dir";
export const CONFIG_PATH = "/etc/kindred/credential-providers/config.json";
export const BIN_DIRECTORY = "/etc/kindred/credential-providers/bin";

/** The kubelet's CredentialProviderConfig, in the dialect of Kubernetes 1.`minor`. */
export function kubeletConfig(settings: Settings, minor = Infinity): NodeFile {
  const providers = settings.map(({ tokenAttributes, ...plugin }) => ({
    ...plugin,
    path: undefined,
    name: nameOf(plugin),
    tokenAttributes: tokenAttributes && { ...tokenAttributes, ...(minor < 34 && { cacheType: undefined }) },
  }));
  const apiVersion = `kubelet.config.k8s.io/${minor < 26 ? "v1beta1" : "v1"}`;
  const content = JSON.stringify({ apiVersion, kind: "CredentialProviderConfig", providers }, undefined, 2);
  // Only root may read it, as `env` and `args` often hold secrets.
  return { path: CONFIG_PATH, content: `${content}\n`, mode: 0o600 };
}

/** A user's patch beats an addon's flags, which would leave these providers silently unused. */
export function refuseOwnFlags(cluster: ClusterConfig): void {
  const patches = [cluster, ...cluster.nodes].flatMap((scope) => [
    ...scope.kubeadmConfigPatches,
    ...scope.kubeadmConfigPatchesJSON6902.map(({ patch }) => patch),
  ]);
  const flag = [CONFIG_FLAG, BIN_DIR_FLAG].find((name) =>
    patches.some((patch) => new RegExp(`^[^#\\n]*${name}`, "m").test(patch)),
  );
  if (flag === undefined) return;
  throw new KindredError(
    "INVALID_CREDENTIAL_PROVIDER",
    `A kubeadm patch sets the kubelet's --${flag}, which would turn off credentialProviders`,
    { remedy: "Remove that flag from the patch, and list all the plugins under credentialProviders." },
  );
}
