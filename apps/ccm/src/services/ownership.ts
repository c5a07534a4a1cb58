import type { Service } from "../kubernetes/objects.ts";
import type { Rival } from "./rivals.ts";

export const LOAD_BALANCER_CLASS = "kindred/load-balancer";
/** Shared with cloud-provider-kind, so that either can clean up after the other. */
export const FINALIZER = "service.kubernetes.io/load-balancer-cleanup";

/** `yield` is `release` for a Service that a rival is to serve. */
export type Duty = "serve" | "release" | "yield";

export function dutyFor(service: Service, rival: Rival | undefined): Duty {
  const { type, loadBalancerClass } = service.spec ?? {};
  if (type !== "LoadBalancer" || service.metadata?.deletionTimestamp) return "release";
  if (loadBalancerClass) return loadBalancerClass === LOAD_BALANCER_CLASS ? "serve" : "release";
  return rival ? "yield" : "serve";
}

export function hasFinalizer(service: Service): boolean {
  return service.metadata?.finalizers?.includes(FINALIZER) ?? false;
}

/** Whether the finalizer is there, and no other controller may have put it there. */
export function holdsFinalizer(service: Service, rival: Rival | undefined): boolean {
  const name = service.spec?.loadBalancerClass;
  return hasFinalizer(service) && (name ? name === LOAD_BALANCER_CLASS : rival !== "cloud-provider-kind");
}
