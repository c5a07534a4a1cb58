import type { Cancel } from "../../base/cancel.ts";
import type { Node } from "../../contract/cluster.ts";
import { COMPONENTS, type Program } from "./plan.ts";
import script from "./scripts/programs.sh";

/** Stops the kubelet, also for the node's next boot. */
export async function holdKubelet(node: Node, options: Cancel): Promise<void> {
  await programs(node, ["hold"], options);
}

/** Stops the kubelet, and the components among the programs. Other pods keep running. */
export async function stopPrograms(node: Node, stopped: readonly Program[], options: Cancel): Promise<void> {
  await programs(node, ["stop", ...COMPONENTS.filter((name) => stopped.includes(name))], options);
}

/** Resolves with the time, by the node's clock. */
export async function startKubelet(node: Node, options: Cancel): Promise<string> {
  return (await programs(node, ["start"], options)).trim();
}

function programs(node: Node, args: readonly string[], options: Cancel): Promise<string> {
  return node.run({ argv: ["bash", "-c", script, "programs.sh", ...args] }, options);
}
