export const KEY = "ingress";
export const NAMESPACE = "kindred-ingress";
/** Of the DaemonSet, and of what goes with it. */
export const CONTROLLER = "traefik";
export const AUTHORITY_SECRET = "ca";

export const NGINX_CLASS = "nginx";
export const TRAEFIK_CLASS = "traefik";

/** The hosts of an Ingress and an HTTPRoute that lead back to Traefik itself, to show that requests pass. */
export const PROBE_HOSTS = {
  Ingress: "ingress.kindred.localhost",
  HTTPRoute: "gateway.kindred.localhost",
} as const;
export const PROBE_PATH = "/ping";

export const SEE_LOG = `See "kubectl --namespace ${NAMESPACE} logs daemonset/${CONTROLLER}".`;
