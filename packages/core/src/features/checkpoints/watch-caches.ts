import type { Cancel } from "../../base/cancel.ts";
import { KindredError, messageOf } from "../../base/errors.ts";
import { mapConcurrently } from "../../base/concurrency.ts";
import { poll } from "../../base/wait.ts";
import { API_PORT } from "../../contract/names.ts";
import { readAdminKubeconfig } from "../../kernel/cluster/credentials.ts";
import type { Members } from "../../kernel/cluster/members.ts";
import { placeOf } from "./etcd/objects.ts";
import { parseAdminKubeconfig } from "../../kernel/kubeconfig/admin.ts";
import { openSession, type Session } from "../../kernel/kubernetes/session.ts";
import type { Mark } from "./writes.ts";

/** "Too large resource version", which comes after 3 seconds of waiting. */
const STILL_BEHIND = 504;

/** Each one by itself, since a balancer would hide one that lags. */
export async function connectApiServers(members: Members, options: Cancel): Promise<Session[]> {
  const credentials = parseAdminKubeconfig(await readAdminKubeconfig(members.controlPlane, options));
  return members.controlPlanes.map((node) => {
    const session = openSession(node, { port: API_PORT, servername: "kubernetes", credentials });
    const request: Session["request"] = (path, options) =>
      session.request(path, options).catch((cause: unknown) => {
        options.signal?.throwIfAborted();
        const message = `the API server in node "${node.name}" does not answer: ${messageOf(cause)}`;
        throw new KindredError("API_UNREACHABLE", message, { remedy: "Rewind again once it is up.", cause });
      });
    return { ...session, request };
  });
}

/** A read that names a revision is answered only when the resource's watch cache has got that far. */
export function pathAtMark({ key, revision }: Mark, apiVersions: ReadonlyMap<string, string>): string {
  const { folder, resource, name } = placeOf(key);
  const apiVersion = apiVersions.get(folder) ?? "v1";
  const [first = "", second] = name.split("/").map(encodeURIComponent);
  const object = second === undefined ? `${resource}/${first}` : `namespaces/${first}/${resource}/${second}`;
  return `/${apiVersion === "v1" ? "api" : "apis"}/${apiVersion}/${object}?resourceVersion=${revision}`;
}

/** Waits until admission, discovery and informers, which all feed on these caches, are being told of the writes. */
export async function awaitWatchCaches(
  servers: readonly Session[],
  paths: readonly string[],
  options: Cancel,
): Promise<void> {
  const hasCaughtUp = async (server: Session, path: string, signal: AbortSignal): Promise<boolean> =>
    (await server.request(path, { signal })).status !== STILL_BEHIND;
  await mapConcurrently(
    servers.flatMap((server) => paths.map((path) => ({ server, path }))),
    ({ server, path }, signal) => poll(() => hasCaughtUp(server, path, signal), { signal, intervalMs: 50 }),
    { signal: options.signal, limit: 32 },
  );
}
