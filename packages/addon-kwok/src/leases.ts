import type { StartContext } from "@kindred/core";
import { ignoring } from "@kindred/core/provider";
import { list, type Metadata, writeEach } from "./api.ts";

const LEASES = "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases";

interface Lease {
  readonly metadata: Metadata;
  readonly spec: { readonly holderIdentity?: string; readonly renewTime?: string };
}

/** kwok holds its nodes' leases as HOSTNAME_UUID, and after a start would wait out those of its former self. */
export async function releaseDeadLeases({ api, cluster, provider, signal }: StartContext): Promise<void> {
  const held: Lease[] = [];
  for await (const lease of list<Lease>({ api, signal }, LEASES))
    if (lease.spec.holderIdentity?.includes("_")) held.push(lease);
  if (held.length === 0) return;

  const names = (await cluster.internalNodes({ signal })).map(({ name }) => name);
  const hosts = await provider.containers.inspect(names, { signal });
  const dead = held.filter(({ spec: { holderIdentity, renewTime } }) =>
    hosts.some(
      ({ name, startedAt }) => holderIdentity?.startsWith(`${name}_`) && isBefore(renewTime, startedAt),
    ),
  );
  await writeEach({ api, signal }, dead, ({ metadata: { name, resourceVersion } }, { signal }) =>
    api
      // A lease that has changed since it was read has a holder after all.
      .request(
        { method: "DELETE", path: `${LEASES}/${name}`, body: { preconditions: { resourceVersion } } },
        { signal },
      )
      .catch(ignoring("NOT_FOUND", "CONFLICT")),
  );
}

/** Both times are by the engine's clock. */
function isBefore(renewTime: string | undefined, startedAt = ""): boolean {
  return renewTime === undefined || Date.parse(renewTime) < Math.floor(Date.parse(startedAt) / 1000) * 1000;
}
