import type { Check } from "../../contract/operations.ts";
import type { HostFacts } from "./host-facts.ts";

export interface InotifyLimits {
  readonly instances: number;
  readonly watches: number;
}

/** Below these, the nodes are likely to run out while they start. */
export function minimumInotify(nodeCount: number): InotifyLimits {
  return { instances: 48 * nodeCount, watches: 8192 * nodeCount };
}

/** These leave room for workloads and for other clusters. */
export function recommendedInotify(nodeCount: number): InotifyLimits {
  const { instances, watches } = minimumInotify(nodeCount);
  return { instances: Math.max(512, instances), watches: Math.max(524_288, watches) };
}

/** Warns when a limit is below `threshold`. The remedy always gives the recommended values. */
export function checkInotify(facts: HostFacts, nodeCount: number, threshold: InotifyLimits): Check {
  const id = "inotify";
  const { inotifyInstances: instances, inotifyWatches: watches } = facts;
  if (instances === undefined || watches === undefined) {
    return { id, status: "skipped", message: "The inotify limits could not be read" };
  }
  const message = `All nodes share ${instances} inotify instances and ${watches} watches`;
  if (instances >= threshold.instances && watches >= threshold.watches) return { id, status: "ok", message };

  const recommended = recommendedInotify(nodeCount);
  const settings = [
    `fs.inotify.max_user_instances=${Math.max(instances, recommended.instances)}`,
    `fs.inotify.max_user_watches=${Math.max(watches, recommended.watches)}`,
  ];
  return {
    id,
    status: "warning",
    message: `${message}, so nodes and pods may fail with "too many open files"`,
    remedy: `On the engine's machine, run "sudo sysctl ${settings.join(" ")}". Put both in /etc/sysctl.d/ to keep them.`,
  };
}
