import { KindredError } from "../../../base/errors.ts";
import type { ClusterAccess, Node } from "../../../contract/cluster.ts";
import type { LoadOptions } from "../../../contract/operations.ts";

/** The nodes that the options name, or else all. They must run. */
export async function findTargets(
  access: ClusterAccess,
  { nodes: names = [], signal }: LoadOptions,
): Promise<readonly Node[]> {
  const cluster = access.name;
  const all = await access.internalNodes({ signal });
  const unknown = names.find((name) => !all.some((node) => node.name === name));
  if (unknown !== undefined) {
    throw new KindredError("NODE_NOT_FOUND", `unknown node: "${unknown}"`, {
      remedy: `Cluster "${cluster}" has these nodes: ${all.map(({ name }) => name).join(", ")}.`,
    });
  }
  const chosen = names.length > 0 ? all.filter(({ name }) => names.includes(name)) : all;
  const stopped = chosen.find(({ running }) => !running);
  if (stopped) {
    throw new KindredError("NOT_RUNNING", `Node "${stopped.name}" is not running`, {
      remedy: `Run "kindred start cluster --name ${cluster}", or choose other nodes with --nodes.`,
    });
  }
  return chosen;
}
