// LoadBalancers and Ingresses that nothing serves.
import { ignoring } from "../../../base/errors.ts";
import type { Check } from "../../../contract/operations.ts";
import type { Context } from "../../../kernel/context/context.ts";
import { apiGroups, firstPage, hasAddon, type Named, type Subject } from "./subject.ts";
import { note, theseHave, turnOn } from "./wording.ts";

const OWN_CLASS = "kindred/load-balancer";
/** A cloud provider puts this on a Service as soon as it sees it. */
const PROVIDER_FINALIZER = "service.kubernetes.io/load-balancer-cleanup";
/** Of programs that give addresses without being a cloud provider. */
const BALANCER_GROUPS = ["metallb.io", "purelb.io", "network.kubesphere.io", "loxilb.io"];
/** Of controllers that can run without an IngressClass. */
const INGRESS_GROUPS = [
  ...["projectcontour.io", "istio.io", "traefik.io", "traefik.containo.us", "konghq.com", "getambassador.io"],
  ...["haproxy.org", "nginx.org", "apisix.apache.org", "solo.io"],
];

interface Exposed extends Named {
  readonly status?: {
    readonly loadBalancer?: { readonly ingress?: readonly unknown[] };
    readonly conditions?: unknown;
  };
}

interface Service extends Exposed {
  readonly metadata: Named["metadata"] & { readonly finalizers?: readonly string[] };
  readonly spec: { readonly type?: string; readonly loadBalancerClass?: string };
}

export async function loadBalancerNotes(context: Context, subject: Subject): Promise<Check[]> {
  if (hasAddon(subject, "cloudProvider")) return [];
  const { signal } = context;
  const path = "/api/v1/services";
  // Before Kubernetes 1.31 the server refuses this selector.
  const services =
    (await firstPage<Service>(subject, path, { signal, fieldSelector: "spec.type=LoadBalancer" }).catch(
      ignoring("API_ERROR"),
    )) ?? (await firstPage<Service>(subject, path, { signal }));
  // A Service with another class has asked for its own implementation.
  const ours = services.filter(
    ({ spec }) => spec.type === "LoadBalancer" && (spec.loadBalancerClass ?? OWN_CLASS) === OWN_CLASS,
  );
  const isSeenTo = (service: Service): boolean =>
    hasAddress(service) ||
    service.status?.conditions !== undefined ||
    (service.metadata.finalizers?.includes(PROVIDER_FINALIZER) ?? false);
  if (ours.length === 0 || ours.some(isSeenTo) || (await servesGroup(subject, BALANCER_GROUPS, context)))
    return [];
  const message = `${theseHave(ours, "LoadBalancer Service")} no address, as the cluster has no cloud provider`;
  return [note("services", message, turnOn(context, subject, "--cloud-provider"))];
}

export async function ingressNotes(context: Context, subject: Subject): Promise<Check[]> {
  if (hasAddon(subject, "ingress")) return [];
  const ingresses = await firstPage<Exposed>(subject, "/apis/networking.k8s.io/v1/ingresses", context);
  if (ingresses.length === 0 || ingresses.some(hasAddress)) return [];
  const [classes, hasController] = await Promise.all([
    firstPage(subject, "/apis/networking.k8s.io/v1/ingressclasses", context),
    servesGroup(subject, INGRESS_GROUPS, context),
  ]);
  if (classes.length > 0 || hasController) return [];
  const message = `${theseHave(ingresses, "Ingress", "Ingresses")} no effect, as the cluster has no ingress controller`;
  return [note("ingress", message, turnOn(context, subject, "--ingress"))];
}

async function servesGroup(subject: Subject, domains: readonly string[], context: Context): Promise<boolean> {
  const groups = await apiGroups(subject, context);
  return groups.some((group) => domains.some((domain) => `.${group}`.endsWith(`.${domain}`)));
}

function hasAddress({ status }: Exposed): boolean {
  return (status?.loadBalancer?.ingress?.length ?? 0) > 0;
}
