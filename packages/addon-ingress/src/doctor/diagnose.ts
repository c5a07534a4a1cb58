import { NGINX_CLASS, SEE_LOG, TRAEFIK_CLASS } from "../names.ts";
import type { Facts, Router } from "./facts.ts";
import {
  annotation,
  ANNOTATION_PREFIX,
  authSecretOf,
  classOf,
  idOf,
  type Ingress,
  pathsOf,
} from "./ingress.ts";

export interface Problem {
  readonly message: string;
  readonly remedy: string;
}

/** Its message goes on from the Ingress's name. */
type Rule = (ingress: Ingress, facts: Facts) => Problem | undefined;

/** Traefik tells of an Ingress that it cannot serve only in its log, if at all. This finds each one's first problem. */
export function diagnose(facts: Facts): Problem[] {
  return facts.ingresses.flatMap((ingress) => {
    const problem = rulesFor(ingress)
      .map((rule) => rule(ingress, facts))
      .find(Boolean);
    return problem ? [{ ...problem, message: `Ingress ${idOf(ingress.metadata)} ${problem.message}` }] : [];
  });
}

function rulesFor(ingress: Ingress): Rule[] {
  if (classOf(ingress) === TRAEFIK_CLASS) return [missingService, dropped, refusedRoute];
  if (classOf(ingress) !== NGINX_CLASS) return [unknownClass];
  // Neither of these two has HTTP routes of its own.
  if (isCanary(ingress)) return [missingService, lonelyCanary];
  if (annotation(ingress, "ssl-passthrough") === "true") return [missingService];
  return [missingPasswords, missingService, dropped, refusedRoute, bufferedGrpc];
}

const unknownClass: Rule = (ingress, { classes }) => {
  if (classes.includes(classOf(ingress))) return undefined;
  return {
    message: `is not served: there is no IngressClass "${classOf(ingress)}"`,
    remedy: `Give it the class "${NGINX_CLASS}", or none.`,
  };
};

const missingService: Rule = (ingress, { services }) => {
  const { namespace } = ingress.metadata;
  const backends = [ingress.spec.defaultBackend, ...pathsOf(ingress).map(({ backend }) => backend)];
  for (const { name, port } of backends.flatMap((backend) => backend?.service ?? [])) {
    const service = services.find(({ metadata }) => idOf(metadata) === idOf({ namespace, name }));
    if (!service) {
      return {
        message: `leads to the Service "${name}", which does not exist`,
        remedy: `Create that Service in the namespace "${namespace}", or correct its name.`,
      };
    }
    const { type, ports = [] } = service.spec;
    const hasPort = ports.some((each) => (port.name ? each.name === port.name : each.port === port.number));
    if (!hasPort && type !== "ExternalName") {
      return {
        message: `leads to port ${port.name ?? port.number ?? ""} of the Service "${name}", which has no such port`,
        remedy: `Name one of the Service's ports: ${ports.map(({ port }) => port).join(", ")}.`,
      };
    }
  }
  return undefined;
};

const missingPasswords: Rule = (ingress, { missingSecrets }) => {
  const secret = authSecretOf(ingress);
  if (!secret || !missingSecrets.includes(idOf(secret))) return undefined;
  return {
    message: `cannot ask for a password: the Secret ${idOf(secret)} does not exist`,
    remedy: "Create that Secret. Until then, Traefik may let every request through.",
  };
};

const dropped: Rule = (ingress, facts) => {
  if (pathsOf(ingress).length === 0 || routersOf(ingress, facts).length > 0) return undefined;
  const { namespace, name } = ingress.metadata;
  const entry = facts.log.findLast((entry) => entry.namespace === namespace && entry.ingress === name);
  const reason = entry ? [entry.message, entry.error].filter(Boolean).join(": ") : "it gives no reason";
  return { message: `was dropped by Traefik: ${reason}`, remedy: `Correct the Ingress. ${SEE_LOG}` };
};

const refusedRoute: Rule = (ingress, facts) => {
  const [error] = routersOf(ingress, facts).flatMap(({ error = [] }) => error);
  if (error === undefined) return undefined;
  return {
    message: `has a route that Traefik refuses: ${error}`,
    remedy:
      "Correct the Ingress. Traefik takes Go's regular expressions, and only some of nginx's directives.",
  };
};

const lonelyCanary: Rule = (canary, { ingresses }) => {
  const placesOf = (ingress: Ingress): string[] =>
    pathsOf(ingress).map(({ host, path, pathType }) =>
      JSON.stringify([ingress.metadata.namespace, host, path, pathType]),
    );
  const served = ingresses
    .filter((other) => classOf(other) === NGINX_CLASS && !isCanary(other))
    .flatMap(placesOf);
  if (placesOf(canary).every((place) => served.includes(place))) return undefined;
  return {
    message: "is a canary, but no other Ingress in its namespace has its host and path",
    remedy: "Give it the host, path and pathType of the main Ingress.",
  };
};

const bufferedGrpc: Rule = (ingress) => {
  const isGrpc = /^GRPCS?$/i.test(annotation(ingress, "backend-protocol") ?? "");
  // All others have an unbuffered twin.
  const isMutual = annotation(ingress, "auth-tls-secret") !== undefined;
  if (!isGrpc || !isMutual || annotation(ingress, "proxy-request-buffering") === "off") return undefined;
  return {
    message: "buffers requests, so gRPC calls in which the client streams will hang",
    remedy: `Annotate it with ${ANNOTATION_PREFIX}proxy-request-buffering=off.`,
  };
};

function isCanary(ingress: Ingress): boolean {
  return annotation(ingress, "canary") === "true";
}

function routersOf({ metadata }: Ingress, { routers }: Facts): Router[] {
  return routers.filter(({ observability }) => {
    const { namespace, ingressName } = observability?.metadata?.ingress ?? {};
    return namespace === metadata.namespace && ingressName === metadata.name;
  });
}
