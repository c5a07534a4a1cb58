import { type Cancel, ignoring, type KubernetesApi } from "@kindred/core";
import { mapConcurrently } from "@kindred/core/addon";
import { z } from "zod";
import { type Pod, PODS_PATH } from "../pods.ts";
import { ADMIN_PORT, listPath } from "../traefik/config.ts";
import { authSecretOf, idOf, type Ingress, type Metadata, type Service } from "./ingress.ts";

/** As Traefik's API lists it. */
export interface Router {
  readonly error?: readonly string[];
  readonly observability?: {
    readonly metadata?: { readonly ingress?: { readonly namespace?: string; readonly ingressName?: string } };
  };
}

const logEntry = z.object({
  namespace: z.string(),
  ingress: z.string(),
  message: z.string().optional(),
  error: z.string().optional(),
});

export interface Facts {
  readonly ingresses: readonly Ingress[];
  readonly classes: readonly string[];
  readonly services: readonly Service[];
  /** Each Secret that an Ingress takes its passwords from and that does not exist, as `NAMESPACE/NAME`. */
  readonly missingSecrets: readonly string[];
  readonly routers: readonly Router[];
  /** What Traefik last logged about Ingresses, oldest first. It repeats its complaints at every change. */
  readonly log: readonly z.output<typeof logEntry>[];
}

export async function gatherFacts(api: KubernetesApi, pod: Pod, options: Cancel): Promise<Facts> {
  const get = (path: string): Promise<unknown> => api.request({ path }, options);
  const list = async <T = { metadata: Metadata }>(path: string): Promise<T[]> =>
    ((await get(path)) as { items: T[] }).items;
  const podPath = `${PODS_PATH}/${pod.metadata.name}`;
  const [ingresses, classes, services, routers, log] = await Promise.all([
    list<Ingress>("/apis/networking.k8s.io/v1/ingresses"),
    list("/apis/networking.k8s.io/v1/ingressclasses"),
    list<Service>("/api/v1/services"),
    get(`${podPath}:${ADMIN_PORT}/proxy${listPath("routers")}`),
    // With timestamps, a log of one line is not taken for a JSON reply.
    get(`${podPath}/log?tailLines=500&timestamps=true`),
  ]);
  const missing = await mapConcurrently(
    ingresses.flatMap((ingress) => authSecretOf(ingress) ?? []),
    async (secret) => {
      const path = `/api/v1/namespaces/${encodeURIComponent(secret.namespace)}/secrets/${encodeURIComponent(secret.name)}`;
      return (await get(path).catch(ignoring("NOT_FOUND"))) ? [] : [idOf(secret)];
    },
    { ...options, limit: 8 },
  );
  return {
    ingresses,
    classes: classes.map(({ metadata }) => metadata.name),
    services,
    missingSecrets: missing.flat(),
    routers: routers as Router[],
    log: parseLog(String(log)),
  };
}

function parseLog(text: string): Facts["log"] {
  // Traefik's libraries write lines of their own, which are not JSON.
  return [...text.matchAll(/^\S+ (\{"level":.*\})$/gm)].flatMap(
    ([, json = ""]) => logEntry.safeParse(JSON.parse(json)).data ?? [],
  );
}
