import type { Cancel } from "../../base/cancel.ts";
import type { KubernetesApi } from "../../contract/cluster.ts";
import { withHostAddress, withHostName } from "../../plan/corefile.ts";
import { readObject } from "../../kernel/kubernetes/nodes.ts";

const COREDNS = "/api/v1/namespaces/kube-system/configmaps/coredns";

interface ConfigMap {
  readonly metadata: { readonly resourceVersion: string };
  readonly data?: { readonly Corefile?: string };
}

/** Has CoreDNS answer for the host. With `onlyIfNamed`, a user who took the name out is left without it. */
export async function nameHostInDns(
  api: KubernetesApi,
  address: string,
  { signal, onlyIfNamed }: Cancel & { readonly onlyIfNamed?: boolean },
): Promise<void> {
  const found = await readObject<ConfigMap>(api, COREDNS, { signal });
  const before = found?.data?.Corefile;
  if (!found || before === undefined) return;
  const Corefile = (onlyIfNamed ? withHostAddress : withHostName)(before, address);
  if (Corefile === before) return;
  const body = { metadata: { resourceVersion: found.metadata.resourceVersion }, data: { Corefile } };
  await api.request({ method: "PATCH", path: COREDNS, body }, { signal });
}
