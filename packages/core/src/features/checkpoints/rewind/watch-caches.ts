import { KindredError, messageOf } from "../../../base/errors.ts";
import { poll } from "../../../base/wait.ts";
import type { Work } from "../../../base/work.ts";
import { API_PORT } from "../../../contract/names.ts";
import { readAdminKubeconfig } from "../../../kernel/cluster/credentials.ts";
import type { Members } from "../../../kernel/cluster/members.ts";
import { parseAdminKubeconfig } from "../../../kernel/kubeconfig/admin.ts";
import { rootOf } from "../../../kernel/kubernetes/objects.ts";
import { openSession, type Session } from "../../../kernel/kubernetes/session.ts";
import { placeOf } from "../etcd/objects.ts";

/** "Too large resource version", which comes after 3 seconds of waiting. */
const STILL_BEHIND = 504;

export type ApiServer = Session["request"];
export type Connection = Pick<Session, "close">;

/** The last change that a round made in a folder. */
export interface Mark {
  readonly key: string;
  readonly revision: number;
  readonly apiVersion: string;
}

/** Each server is reached by itself, since a balancer would hide one that lags. The caller closes `connections`. */
export async function connectApiServers(
  work: Work,
  members: Members,
  connections: Connection[],
): Promise<ApiServer[]> {
  const credentials = parseAdminKubeconfig(await readAdminKubeconfig(members.controlPlane, work));
  return members.controlPlanes.map((node) => {
    const session = openSession(node, { port: API_PORT, servername: "kubernetes", credentials });
    connections.push(session);
    return (path, { signal }) =>
      session.request(path, { signal }).catch((cause: unknown) => {
        signal?.throwIfAborted();
        const message = `the API server in node "${node.name}" does not answer: ${messageOf(cause)}`;
        throw new KindredError("API_UNREACHABLE", message, { remedy: "Rewind again once it is up.", cause });
      });
  });
}

/** A read that names a revision is answered only when the resource's watch cache has got that far. */
export function pathAtMark({ key, revision, apiVersion }: Mark): string {
  const { resource, name } = placeOf(key);
  const [first = "", second] = name.split("/").map(encodeURIComponent);
  const object = second === undefined ? `${resource}/${first}` : `namespaces/${first}/${resource}/${second}`;
  return `${rootOf(apiVersion)}/${object}?resourceVersion=${revision}`;
}

/** Waits until admission, discovery and informers, which all feed on these caches, are being told of the writes. */
export async function awaitWatchCaches(
  work: Work,
  servers: readonly ApiServer[],
  marks: readonly Mark[],
): Promise<void> {
  await work.map(
    servers.flatMap((request) => marks.map((mark) => ({ request, path: pathAtMark(mark) }))),
    ({ request, path }, { signal }) =>
      poll(async () => (await request(path, { signal })).status !== STILL_BEHIND, { signal, intervalMs: 50 }),
    { limit: 32 },
  );
}
