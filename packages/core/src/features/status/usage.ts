import type { Cancel } from "../../base/cancel.ts";
import type { Node } from "../../contract/cluster.ts";
import measure from "./scripts/measure-usage.sh";

/** Resolves with `undefined` where the node's cgroups do not tell. Rejects if nothing can run in the node. */
export async function measureUsage(
  node: Node,
  options: Cancel,
): Promise<{ cpus: number; memoryBytes: number } | undefined> {
  const stdout = await node.run({ argv: ["bash", "-c", measure] }, options);
  const numbers = stdout.match(/\d+/g)?.map(Number) ?? [];
  const [from = 0, usedBefore = 0, to = 0, used = 0, memory = 0, idle = 0] = numbers;
  if (numbers.length !== 6 || to <= from) return undefined;
  return {
    cpus: Math.round(((used - usedBefore) / (to - from)) * 100) / 100,
    memoryBytes: Math.max(memory - idle, 0),
  };
}
