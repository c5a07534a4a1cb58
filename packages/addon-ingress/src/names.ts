export const KEY = "ingress";
export const NAMESPACE = "kindred-ingress";
/** Of the DaemonSet, and of what goes with it. */
export const CONTROLLER = "traefik";
export const AUTHORITY_SECRET = "ca";
/** The ConfigMap that tells the controller of the host's ports, and of the names that it signs for. */
export const PUBLISHED = "published";
export const PUBLISHED_PATH = `/api/v1/namespaces/${NAMESPACE}/configmaps/${PUBLISHED}`;
/** On that ConfigMap: the names of the CRDs that the addon installed, with spaces between them. */
export const DEFINITIONS_ANNOTATION = "kindred/definitions.v1";
export const AUTHORITY_PATH = `/api/v1/namespaces/${NAMESPACE}/secrets/${AUTHORITY_SECRET}`;

export const NGINX_CLASS = "nginx";
export const TRAEFIK_CLASS = "traefik";

/** The hosts of an Ingress and an HTTPRoute that lead back to Traefik itself, to show that requests pass. */
export const PROBE_HOSTS = {
  Ingress: "ingress.kindred.localhost",
  HTTPRoute: "gateway.kindred.localhost",
} as const;
export const PROBE_PATH = "/ping";

export const SEE_LOG = `See "kubectl --namespace ${NAMESPACE} logs daemonset/${CONTROLLER}".`;
export const WHERE_PORTS_ARE =
  "The ports are on the engine's machine, at ingress.listenAddress or on loopback, and lead to the first control plane.";
