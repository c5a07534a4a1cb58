import type { KubernetesApi } from "@kindred/core";
import type { LoadBalancerIngress, Service } from "../kubernetes/objects.ts";
import { FINALIZER } from "./ownership.ts";
import { PUBLISHED_ANNOTATION } from "./status.ts";

const STRATEGIC_MERGE = "application/strategic-merge-patch+json";

export interface ServiceWrites {
  addFinalizer(): Promise<void>;
  removeFinalizer(): Promise<void>;
  setIngress(ingress: readonly LoadBalancerIngress[] | null): Promise<void>;
  setPublished(published: string | null): Promise<void>;
}

/** Each write touches only its own field, and names the UID, so that it cannot land on a namesake. */
export function writesTo(api: KubernetesApi, service: Service, signal: AbortSignal): ServiceWrites {
  const { namespace = "", name = "", uid } = service.metadata ?? {};
  const path = `/api/v1/namespaces/${namespace}/services/${name}`;
  const patchMetadata = async (fields: object): Promise<void> => {
    const body = { metadata: { uid, ...fields } };
    await api.request({ method: "PATCH", path, body, contentType: STRATEGIC_MERGE }, { signal });
  };
  return {
    addFinalizer: () => patchMetadata({ finalizers: [FINALIZER] }),
    removeFinalizer: () => patchMetadata({ "$deleteFromPrimitiveList/finalizers": [FINALIZER] }),
    setPublished: (published) => patchMetadata({ annotations: { [PUBLISHED_ANNOTATION]: published } }),
    async setIngress(ingress) {
      const body = { metadata: { uid }, status: { loadBalancer: { ingress } } };
      await api.request({ method: "PATCH", path: `${path}/status`, body }, { signal });
    },
  };
}
