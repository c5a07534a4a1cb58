import { CALL_LABEL } from "@kindred/core/internal";
import type { RunOptions } from "../manager/run.ts";
import { listenForStop } from "./control.ts";

/** Stops a detached manager when the CLI asks, or when its cluster is gone. */
export function exitWithCluster(
  socket: string,
  stop: () => void,
): Pick<RunOptions, "onStarted" | "onListing"> {
  let known: readonly string[] = [];
  return {
    onStarted: () => listenForStop(socket, stop),
    onListing(clusters) {
      const inventories = [...clusters.values()];
      // A node that is made again keeps its call.
      const ids = inventories.flatMap(({ nodes }) => nodes.map(({ id, labels }) => labels[CALL_LABEL] ?? id));
      // A cluster that shares no node with the last one only has its name.
      const replaced = ids.length > 0 && known.length > 0 && !ids.some((id) => known.includes(id));
      const gone = inventories.every(({ nodes, helpers }) => nodes.length + helpers.length === 0);
      if (replaced || gone) stop();
      if (ids.length > 0) known = ids;
    },
  };
}
