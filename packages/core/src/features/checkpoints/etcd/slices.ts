import type { Entry } from "./client.ts";
import { bodyOf, isIn, lookUp, METADATA, OBJECT, REGISTRY } from "./objects.ts";

const SLICE = { endpoints: 2, addressType: 4 };
const ENDPOINT = { address: 1, conditions: 2, target: 4 };
const CONDITION_READY = 1;
const TARGET_NAME = 3;
const CONTROLLERS = ["endpointslice-controller.k8s.io", "endpointslicemirroring-controller.k8s.io"];

/** A pod, as an EndpointSlice lists it. */
export interface Endpoint {
  /** `NAMESPACE/NAME`. */
  readonly service: string;
  readonly podKey: string;
  readonly family: string;
  readonly address: string;
  readonly isReady: boolean;
}

/** Whether it is an EndpointSlice that one of Kubernetes' own controllers keeps up to date. */
export function isManagedSlice({ key, value }: Pick<Entry, "key" | "value">): boolean {
  return (
    isIn("endpointslices", key) &&
    CONTROLLERS.includes(lookUp(value, "labels", "endpointslice.kubernetes.io/managed-by") ?? "")
  );
}

/** The pods that a slice lists. Its Service must have a selector. */
export function endpointsOf(value: Buffer): Endpoint[] {
  const body = bodyOf(value);
  const namespace = body.message(OBJECT.metadata).text(METADATA.namespace);
  const service = `${namespace}/${lookUp(value, "labels", "kubernetes.io/service-name") ?? ""}`;
  const family = body.text(SLICE.addressType);
  return body.messages(SLICE.endpoints).map((endpoint) => ({
    service,
    podKey: `${REGISTRY}pods/${namespace}/${endpoint.message(ENDPOINT.target).text(TARGET_NAME)}`,
    family,
    address: endpoint.text(ENDPOINT.address),
    isReady: endpoint.message(ENDPOINT.conditions).get(CONDITION_READY)?.[0] === 1,
  }));
}
