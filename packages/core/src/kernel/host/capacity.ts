// Whether the engine's machine has enough inotify instances, disk and memory for the nodes.
import { countNodes, formatSize, GIB, MIB } from "../../base/sizes.ts";
import type { NodeConfig } from "../../contract/config.ts";
import type { Check } from "../../contract/operations.ts";
import { verdictsOf } from "./checks.ts";

/** What any container can see of the kernel and the disk that all nodes share. */
export interface HostFacts {
  readonly inotifyInstances: number | undefined;
  readonly inotifyWatches: number | undefined;
  readonly freeDiskBytes: number | undefined;
  readonly availableMemoryBytes: number | undefined;
}

/** Prints a line for each fact that it can read. A node keeps its images and data in /var. */
export const HOST_FACTS_ARGV = [
  "sh",
  "-c",
  "grep . /proc/sys/fs/inotify/max_user_instances /proc/sys/fs/inotify/max_user_watches /proc/meminfo; df -Pk /var",
];

export function parseHostFacts(output: string): HostFacts {
  const read = (pattern: RegExp, unit = 1): number | undefined => {
    const digits = pattern.exec(output)?.[1];
    return digits === undefined ? undefined : Number(digits) * unit;
  };
  return {
    inotifyInstances: read(/max_user_instances:(\d+)/),
    inotifyWatches: read(/max_user_watches:(\d+)/),
    freeDiskBytes: read(/ (\d+) +\d+% +\//, 1024),
    availableMemoryBytes: read(/MemAvailable: +(\d+) kB/, 1024),
  };
}

export interface InotifyLimits {
  readonly instances: number;
  readonly watches: number;
}

/** Below these limits, the nodes are likely to run out while they start. */
export function minimumInotify(nodeCount: number): InotifyLimits {
  return { instances: 48 * nodeCount, watches: 8192 * nodeCount };
}

/** These limits leave room for workloads and for other clusters. */
export function recommendedInotify(nodeCount: number): InotifyLimits {
  const { instances, watches } = minimumInotify(nodeCount);
  return { instances: Math.max(512, instances), watches: Math.max(524_288, watches) };
}

/** Warns when a limit is below `threshold`. The remedy always gives the recommended values. */
export function checkInotify(facts: HostFacts, nodeCount: number, threshold: InotifyLimits): Check {
  const { ok, skipped, warning } = verdictsOf("inotify");
  const { inotifyInstances: instances, inotifyWatches: watches } = facts;
  if (instances === undefined || watches === undefined) {
    return skipped("The inotify limits could not be read");
  }
  const message = `All nodes share ${instances} inotify instances and ${watches} watches`;
  if (instances >= threshold.instances && watches >= threshold.watches) return ok(message);

  const recommended = recommendedInotify(nodeCount);
  const settings = [
    `fs.inotify.max_user_instances=${Math.max(instances, recommended.instances)}`,
    `fs.inotify.max_user_watches=${Math.max(watches, recommended.watches)}`,
  ];
  return warning(
    `${message}, so nodes and pods may fail with "too many open files"`,
    `On the engine's machine, run "sudo sysctl ${settings.join(" ")}". Put both in /etc/sysctl.d/ to keep them.`,
  );
}

/** Each new node fills this much disk with its own copy of the preloaded images. */
const NODE_DISK = GIB;
const ROOM_FOR_WORKLOADS = 2 * GIB;

export function checkDisk({ freeDiskBytes: free }: HostFacts, nodesToCreate: number): Check {
  const { ok, skipped, warning, failed } = verdictsOf("disk");
  if (free === undefined) return skipped("The free disk space could not be read");
  const message = `The engine has ${formatSize(free)} of disk space left`;
  const needed = nodesToCreate * NODE_DISK;
  if (free >= needed + ROOM_FOR_WORKLOADS) return ok(message);
  const remedy = "Delete unused clusters, images and volumes, or give the engine a larger disk.";
  return free < needed
    ? failed(`${message}, and the nodes need about ${formatSize(needed)}`, remedy)
    : warning(`${message}, which leaves little for images and pods`, remedy);
}

/** The memory that a node takes while it starts, before any workload. */
const NODE_MEMORY = { "control-plane": 900 * MIB, worker: 300 * MIB };

/** `bytes` is what is available where that is known, and otherwise all that the machine has. */
export function checkMemory(bytes: number | undefined, nodes: readonly Pick<NodeConfig, "role">[]): Check {
  const { ok, skipped, warning } = verdictsOf("memory");
  if (!bytes) return skipped("The engine does not report its memory");
  const needed = nodes.reduce((sum, { role }) => sum + NODE_MEMORY[role], 0);
  const message = `The engine has ${formatSize(bytes)} of memory for ${countNodes(nodes.length)}`;
  if (bytes >= needed) return ok(message);
  return warning(
    `${message}, and about ${formatSize(needed)} is needed`,
    "Use fewer nodes, stop other clusters, or give the engine's virtual machine more memory.",
  );
}
