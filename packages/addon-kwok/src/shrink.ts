import { ignoring } from "@kindred/core/provider";
import { writeEach, list, comesTrue, type Connection, type Metadata } from "./api.ts";
import { isNodeName, LEASES_PATH, NODES_PATH } from "./node.ts";

interface Pod {
  readonly metadata: Metadata & { readonly deletionGracePeriodSeconds?: number };
  readonly spec: { readonly nodeName: string };
}

export async function removeNodes(connection: Connection, names: readonly string[]): Promise<void> {
  await writeEach(
    connection,
    names.map((name) => `${NODES_PATH}/${name}`),
    remove,
  );
}

/**
 * Removes the pods and leases of simulated nodes that are gone, which Kubernetes would take a minute or
 * more to collect. It looks again until it finds none, since the scheduler and kwok may have been at work.
 */
export async function removeOrphans(connection: Connection, remaining: ReadonlySet<string>): Promise<void> {
  const isGone = (node: string): boolean => isNodeName(node) && !remaining.has(node);
  const sweep = async (): Promise<boolean> => {
    const paths: string[] = [];
    for await (const { metadata, spec } of list<Pod>(connection, "/api/v1/pods", {
      fieldSelector: "spec.nodeName!=",
    })) {
      // With no grace period left, only a finalizer holds it.
      if (!isGone(spec.nodeName) || metadata.deletionGracePeriodSeconds === 0) continue;
      paths.push(`/api/v1/namespaces/${metadata.namespace ?? ""}/pods/${metadata.name}`);
    }
    for await (const { metadata } of list<{ metadata: Metadata }>(connection, LEASES_PATH)) {
      if (isGone(metadata.name)) paths.push(`${LEASES_PATH}/${metadata.name}`);
    }
    await writeEach(connection, paths, remove);
    return paths.length === 0;
  };
  // Pods that name their node outright come back for as long as their owner wants them.
  await comesTrue(sweep, { signal: connection.signal, limitMs: 15_000 });
}

async function remove(path: string, { api, signal }: Connection): Promise<void> {
  await api
    .request({ method: "DELETE", path: `${path}?gracePeriodSeconds=0` }, { signal })
    .catch(ignoring("NOT_FOUND"));
}
