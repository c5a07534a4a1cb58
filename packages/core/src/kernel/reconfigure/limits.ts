// Gives a node other limits in the container that it has, where the engine can.
import { ignoring } from "../../base/errors.ts";
import type { EngineInfo, Limits } from "../../contract/provider/index.ts";
import { ownSettings } from "../../plan/nodes.ts";
import { noteContainer, volumeOfNote } from "../cluster/notes.ts";
import type { Context } from "../context/context.ts";
import { inspectContainer, type NodeHandle } from "../node/handle.ts";
import { isSame } from "./documents.ts";

/** No engine can take a limit from a container. */
export function needsNewContainer({ capabilities }: EngineInfo, from: Limits = {}, to: Limits = {}): boolean {
  if (!capabilities.changesLimits) return !isSame(from, to);
  return (["cpus", "memoryBytes"] as const).some((key) => from[key] !== undefined && to[key] === undefined);
}

export async function setLimits(
  context: Context,
  { container }: NodeHandle,
  limits: Limits | undefined,
): Promise<void> {
  const { provider, cluster, signal } = context;
  if (!limits || isSame(ownSettings(container.labels).limits, limits)) return;
  // Its note holds the limits and cannot change. After a prune it would bring the former ones back.
  await provider.volumes.remove(volumeOfNote(container), { signal }).catch(ignoring("NOT_FOUND"));
  try {
    await provider.containers.setLimits?.(container.id, limits, { signal });
  } finally {
    await noteContainer(provider, cluster.name, await inspectContainer(provider, container.id, {}));
  }
}
