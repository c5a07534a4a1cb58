import type { Emit } from "../../base/events.ts";
import type { Node } from "../../contract/cluster.ts";
import { emitWarnings } from "./check.ts";
import { checkDisk } from "./disk.ts";
import { HOST_FACTS_ARGV, parseHostFacts } from "./host-facts.ts";
import { checkInotify, minimumInotify } from "./inotify.ts";

interface LimitsInput {
  /** How many nodes share the engine's limits. */
  readonly nodeCount: number;
  readonly emit: Emit;
  readonly signal: AbortSignal;
}

/** Warns of low limits on the engine's machine, as a booted node sees them. What it cannot read, it passes over. */
export async function checkNodeLimits(node: Node, { nodeCount, emit, signal }: LimitsInput): Promise<void> {
  const { stdout } = await node.exec({ argv: HOST_FACTS_ARGV }, { signal });
  const facts = parseHostFacts(stdout);
  // The nodes exist by now, so their own disk space is already spent.
  emitWarnings([checkInotify(facts, nodeCount, minimumInotify(nodeCount)), checkDisk(facts, 0)], emit);
}
