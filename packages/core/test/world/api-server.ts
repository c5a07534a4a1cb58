import { once } from "node:events";
import { createServer } from "node:https";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { TLS } from "./certificate.ts";

const KINDS = ["ConfigMap", "ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding", "Deployment"];
const resources = KINDS.map((kind) => ({
  kind,
  name: `${kind.toLowerCase()}s`,
  namespaced: false,
  verbs: ["list", "delete"],
}));

/** Stores objects by path, and nothing more: it has no controllers, and a patch replaces whole fields. */
export async function stubApiServer() {
  const api = { objects: new Map(), port: 0, refuses: () => false };

  /** Every object counts as kindred's. */
  function listed(collection, query) {
    const [key, value] = new URLSearchParams(query).get("labelSelector")?.split("=") ?? [];
    return [...api.objects]
      .filter(
        ([path, { metadata }]) => path.startsWith(`${collection}/`) && metadata?.labels?.[key] === value,
      )
      .map(([, object]) => ({
        ...object,
        metadata: { ...object.metadata, managedFields: [{ manager: "kindred" }] },
      }));
  }

  function answer(method, url, body) {
    const [path, query] = url.split("?");
    if (api.refuses(method, path)) return [500, { message: "etcdserver: request timed out" }];
    if (/^\/(livez|readyz|healthz)/.test(path)) return [200, "ok"];
    if (/^\/(api\/v1|apis\/[^/]+\/[^/]+)$/.test(path)) return [200, { resources }];
    if (path.endsWith("/pods")) return [200, { items: [] }];
    if (method === "GET" && resources.some(({ name }) => path === `/api/v1/${name}`))
      return [200, { items: listed(path, query) }];
    if (method === "POST") api.objects.set(`${path}/${body.metadata.name}`, body);
    const stored = api.objects.get(path);
    if (method === "PATCH" && (stored || body.kind))
      api.objects.set(path, {
        ...body,
        ...stored,
        spec: { ...stored?.spec, ...body.spec },
        ...(body.data && { data: body.data }),
      });
    if (method === "DELETE") api.objects.delete(path);
    return stored || body?.kind || method === "POST" ? [200, stored ?? body] : [404, {}];
  }

  const server = createServer(TLS, async (request, response) => {
    const body = await json(request).catch(() => undefined);
    const [status, reply] = answer(request.method, request.url, body);
    response.writeHead(status).end(JSON.stringify(reply));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  api.port = server.address().port;
  return api;
}
