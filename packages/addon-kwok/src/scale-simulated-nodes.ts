import type { CallOptions, ClusterAccess } from "@kindred/core";
import type { ScaleResult } from "./scale.ts";
import { checkSettings, SETTINGS_KEY, type SimulatedNodes } from "./settings.ts";

/**
 * Adds or removes simulated nodes until there are `replicas`, and resolves once they are Ready. The other
 * settings shape only the nodes that it adds, and default to those in the cluster's config.
 */
export async function scaleSimulatedNodes(
  cluster: ClusterAccess,
  options: SimulatedNodes & CallOptions,
): Promise<ScaleResult> {
  const { signal, onEvent: emit = () => undefined, ...input } = options;
  const given = checkSettings(input);
  const [{ scale }, config] = await Promise.all([import("./scale.ts"), cluster.config({ signal })]);
  const defaults = config?.extensions.addons[SETTINGS_KEY] as SimulatedNodes | undefined;
  const result = await scale(
    cluster,
    {
      ...given,
      cpu: given.cpu ?? defaults?.cpu,
      memory: given.memory ?? defaults?.memory,
      pods: given.pods ?? defaults?.pods,
      labels: { ...defaults?.labels, ...given.labels },
      image: given.image ?? defaults?.image,
    },
    options,
  );
  if (result.added === 0 && (given.cpu ?? given.memory ?? given.pods ?? given.labels) !== undefined) {
    emit({
      type: "warning",
      message: "CPU, memory, pod capacity and labels apply only to new nodes, and none was added",
      remedy: "To replace the nodes, scale to 0 first.",
    });
  }
  return result;
}
