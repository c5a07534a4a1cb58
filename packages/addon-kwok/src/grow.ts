import { ignoring, KindredError } from "@kindred/core/provider";
import { writeEach, list, comesTrue, type Connection, type Metadata } from "./api.ts";
import {
  isReady,
  LEASES_PATH,
  NODES_PATH,
  simulatedNode,
  TAINT,
  type ApiNode,
  type Surroundings,
} from "./node.ts";
import type { SimulatedNodes } from "./settings.ts";

export interface Growth {
  readonly names: readonly string[];
  readonly settings: SimulatedNodes;
  readonly surroundings: Surroundings;
}

export async function addNodes(
  connection: Connection,
  { names, settings, surroundings }: Growth,
): Promise<void> {
  await writeEach(connection, names, async (name, { api, signal }) => {
    const body = simulatedNode(name, settings, surroundings, new Date());
    const created = await api
      .request({ method: "POST", path: NODES_PATH, body }, { signal })
      .catch(ignoring("CONFLICT"));
    // Every new node is tainted as not ready. The controller manager lifts that too, but at its rate limit.
    if (created) {
      await api.request(
        { method: "PATCH", path: `${NODES_PATH}/${name}`, body: { spec: { taints: [TAINT] } } },
        { signal },
      );
    }
  });
}

/** A node's lease shows that the controller has taken it on. */
export async function waitUntilManaged(
  connection: Connection,
  names: readonly string[],
  remedy: string,
): Promise<void> {
  const unleased = new Set(names);
  const unready = new Set(names);
  const managed = async (): Promise<boolean> => {
    if (unleased.size > 0) {
      for await (const { metadata } of list<{ metadata: Metadata }>(connection, LEASES_PATH))
        unleased.delete(metadata.name);
      if (unleased.size > 0) return false;
    }
    for await (const node of list<ApiNode>(connection, NODES_PATH)) {
      if (isReady(node)) unready.delete(node.metadata.name);
    }
    return unready.size === 0;
  };
  if (await comesTrue(managed, { signal: connection.signal, limitMs: 90_000 + 50 * names.length })) return;
  const count = unleased.size || unready.size;
  throw new KindredError(
    "NOT_READY",
    `The kwok controller has not taken on ${count} of ${names.length} simulated nodes`,
    { remedy },
  );
}
