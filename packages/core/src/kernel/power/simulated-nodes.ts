import type { Cancel } from "../../base/cancel.ts";
import { mapConcurrently } from "../../base/concurrency.ts";
import type { KubernetesApi } from "../../contract/cluster.ts";
import type { NodeHandle } from "../node/handle.ts";
import { deleteUnlessRenewed, isSince } from "./reported-since-boot.ts";

const LEASES = "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases";

interface Lease {
  readonly metadata: { readonly name: string; readonly resourceVersion: string };
  readonly spec: { readonly holderIdentity?: string; readonly renewTime?: string };
}

/**
 * A simulator of nodes holds their leases as HOSTNAME_UUID, and after a start would wait out those of its former
 * self. Core does this, since simulated nodes can be added to a cluster whose config does not name their addon.
 */
export async function releaseSimulatedNodes(
  api: KubernetesApi,
  nodes: readonly NodeHandle[],
  options: Cancel,
): Promise<void> {
  const { items } = (await api.request({ path: LEASES }, options)) as { items: Lease[] };
  const dead = items.filter(({ spec }) =>
    nodes.some((boot) => spec.holderIdentity?.startsWith(`${boot.name}_`) && !isSince(spec.renewTime, boot)),
  );
  await mapConcurrently(
    dead,
    ({ metadata: { name, resourceVersion } }, signal) =>
      deleteUnlessRenewed(api, { path: `${LEASES}/${name}`, resourceVersion }, { signal }),
    { signal: options.signal, limit: 16 },
  );
}
