import type { ContainerSummary } from "@kindred/core";
import type { Deployment } from "../kubernetes/objects.ts";

export const CLOUD_PROVIDER_KIND_LABEL = "io.x-k8s.cloud-provider-kind.cluster";

/** How MetalLB labels its controller, in its manifests and in its charts. */
export const METALLB_SELECTORS = ["app=metallb", "app.kubernetes.io/name=metallb"];

/** Another implementation that serves Services without a class. */
export type Rival = "cloud-provider-kind" | "MetalLB";

export function findRival(
  proxies: readonly ContainerSummary[],
  metallb: readonly Deployment[],
): Rival | undefined {
  if (proxies.some(({ running }) => running)) return "cloud-provider-kind";
  return metallb.some(servesEveryService) ? "MetalLB" : undefined;
}

function servesEveryService({ spec }: Deployment): boolean {
  const args = spec?.template.spec?.containers.flatMap((container) => container.args ?? []) ?? [];
  return spec?.replicas !== 0 && !args.some((arg) => /^--?lb-class(=.|$)/.test(arg));
}
