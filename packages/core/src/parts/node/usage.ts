import type { Cancel } from "../../base/cancel.ts";
import type { Node } from "../../contract/cluster.ts";
import type { NodeStatus } from "../../contract/status.ts";

// Two samples of the clock and of CPU time, both in microseconds, then memory and its idle file cache.
// It starts no program between the samples but sleep, so that it hardly measures itself.
const MEASURE = `cd /sys/fs/cgroup || exit 0
sample() {
  if [[ -e cgroup.controllers ]]; then read -r _ used <cpu.stat; else read -r used <cpuacct/cpuacct.usage; ((used /= 1000)); fi
  echo "\${EPOCHREALTIME//[.,]} $used"
}
sample; sleep 0.1; sample
if [[ -e cgroup.controllers ]]; then cat memory.current; grep '^inactive_file ' memory.stat
else cat memory/memory.usage_in_bytes; grep '^total_inactive_file ' memory/memory.stat; fi
true`;

/** Resolves with `undefined` where the node's cgroups do not tell. Rejects if nothing can run in the node. */
export async function measureUsage(node: Node, options: Cancel): Promise<NodeStatus["usage"]> {
  const stdout = await node.run({ argv: ["bash", "-c", MEASURE] }, options);
  const numbers = stdout.match(/\d+/g)?.map(Number) ?? [];
  const [from = 0, usedBefore = 0, to = 0, used = 0, memory = 0, idle = 0] = numbers;
  if (numbers.length !== 6 || to <= from) return undefined;
  return {
    cpus: Math.round(((used - usedBefore) / (to - from)) * 100) / 100,
    memoryBytes: Math.max(memory - idle, 0),
  };
}
