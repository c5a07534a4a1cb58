import { ignoring } from "../../../base/errors.ts";
import type { KubeconfigOptions } from "../../../contract/operations.ts";
import type { Call } from "../../run/call.ts";
import { apiEndpoint, clusterKubeconfig, serverUrl } from "../../cluster/credentials.ts";
import type { Members } from "../../cluster/members.ts";
import { refreshKubeconfigs } from "../../kubeconfig/files.ts";

/** Keeps the user's kubeconfig working when a start has renewed its certificate, or the engine has picked another port. */
export async function refreshKubeconfig(
  { scope, cluster, signal, emit }: Call,
  members: Members,
  { kubeconfig, hasMoved }: KubeconfigOptions & { readonly hasMoved: boolean },
): Promise<void> {
  const endpoint = apiEndpoint(members);
  if (kubeconfig === false || !endpoint) return;
  const text = await clusterKubeconfig(cluster.name, members, { signal }).catch(ignoring("NOT_INITIALISED"));
  if (text === undefined) return;
  const isFound = await refreshKubeconfigs(text, { path: kubeconfig, env: scope.env }, { signal, hasMoved });
  if (isFound || !hasMoved) return;
  emit({
    type: "warning",
    message: `The engine picks this cluster's API port at each start. It is now at ${serverUrl(endpoint)}.`,
    remedy: `Update your kubeconfig with \`kindred export kubeconfig --name ${cluster.name}\`.`,
  });
}
