import { countNodes, formatSize, MIB } from "../../base/sizes.ts";
import type { NodeConfig } from "../../contract/config.ts";
import type { Check } from "../../contract/operations.ts";

/** What a node takes while it starts, before any workload. */
const NODE_MEMORY = { "control-plane": 900 * MIB, worker: 300 * MIB };

/** `bytes` is what is available where that is known, and otherwise all that the machine has. */
export function checkMemory(bytes: number | undefined, nodes: readonly Pick<NodeConfig, "role">[]): Check {
  const id = "memory";
  if (!bytes) return { id, status: "skipped", message: "The engine does not report its memory" };
  const needed = nodes.reduce((sum, { role }) => sum + NODE_MEMORY[role], 0);
  const message = `The engine has ${formatSize(bytes)} of memory for ${countNodes(nodes.length)}`;
  if (bytes >= needed) return { id, status: "ok", message };
  return {
    id,
    status: "warning",
    message: `${message}, and about ${formatSize(needed)} is needed`,
    remedy: "Use fewer nodes, stop other clusters, or give the engine's virtual machine more memory.",
  };
}
