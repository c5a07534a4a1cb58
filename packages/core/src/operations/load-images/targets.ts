import type { ClusterAccess, Node } from "../../contract/cluster.ts";
import { KindredError } from "../../base/errors.ts";
import { surveyStore, type NodeStore } from "./node-store.ts";
import type { LoadOptions } from "../../library/images.ts";

/** Finds the nodes to load into, and what each of them holds. */
export async function surveyTargets(cluster: ClusterAccess, options: LoadOptions): Promise<NodeStore[]> {
  const { signal } = options;
  const nodes = chooseNodes(cluster.name, await cluster.internalNodes({ signal }), options.nodes ?? []);
  return Promise.all(nodes.map((node) => surveyStore(node, { signal })));
}

function chooseNodes(cluster: string, all: readonly Node[], names: readonly string[]): readonly Node[] {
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
