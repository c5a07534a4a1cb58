import { formatSize, GIB } from "../../base/sizes.ts";
import type { Check } from "../../contract/operations.ts";
import type { HostFacts } from "./host-facts.ts";

/** Each new node fills this much with its own copy of the preloaded images. */
const NODE_DISK = GIB;
const ROOM_FOR_WORKLOADS = 2 * GIB;

export function checkDisk({ freeDiskBytes: free }: HostFacts, nodesToCreate: number): Check {
  const id = "disk";
  if (free === undefined) return { id, status: "skipped", message: "The free disk space could not be read" };
  const message = `The engine has ${formatSize(free)} of disk space left`;
  const needed = nodesToCreate * NODE_DISK;
  if (free >= needed + ROOM_FOR_WORKLOADS) return { id, status: "ok", message };
  const remedy = "Delete unused clusters, images and volumes, or give the engine a larger disk.";
  return free < needed
    ? { id, status: "failed", message: `${message}, and the nodes need about ${formatSize(needed)}`, remedy }
    : { id, status: "warning", message: `${message}, which leaves little for images and pods`, remedy };
}
