import { type AddonContext, OWNER_LABEL } from "@kindred/core";
import { ignoring } from "@kindred/core/internal";
import { SERVICE_LABEL } from "../balancer/labels.ts";
import type { Service } from "../kubernetes/objects.ts";
import { hasFinalizer, LOAD_BALANCER_CLASS } from "../services/ownership.ts";
import { CLOUD_PROVIDER_KIND_LABEL } from "../services/rivals.ts";
import { writesTo } from "../services/writes.ts";

/** Removes the balancers of a manager that has ended, and what it wrote on Services. Its finalizer would hold them for ever. */
export async function releaseServices({ cluster, provider, signal }: AddonContext<unknown>): Promise<void> {
  const api = await cluster.api({ signal });
  const [list, helpers, rivals] = await Promise.all([
    api.request({ path: "/api/v1/services" }, { signal }),
    provider.containers.list({ [OWNER_LABEL]: cluster.name, [SERVICE_LABEL]: "" }, { signal }),
    provider.containers.list({ [CLOUD_PROVIDER_KIND_LABEL]: cluster.name }, { signal }),
  ]);
  const isOwn = (service: Service): boolean => {
    const name = service.spec?.loadBalancerClass;
    return (
      hasFinalizer(service) && (name ? name === LOAD_BALANCER_CLASS : !rivals.some(({ running }) => running))
    );
  };
  for (const service of (list as { items: Service[] }).items.filter(isOwn)) {
    const writes = writesTo(api, service, signal);
    const release = async (): Promise<void> => {
      await writes.setIngress(null);
      await writes.setPublished(null);
      await writes.removeFinalizer();
    };
    await release().catch(ignoring("NOT_FOUND"));
  }
  for (const { id } of helpers) await provider.containers.remove(id, { signal });
}
