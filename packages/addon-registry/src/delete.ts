import type { Cancel, Provider } from "@kindred/core";
import { FORMAT_LABEL, HOST_LABEL } from "./labels.ts";
import { registryHost } from "./servers.ts";

export interface DeleteRegistryOptions extends Cancel {
  /** Deletes only the registry on this port. Without it, every registry and cache is deleted. */
  readonly port?: number | undefined;
  /** Keeps the images, for the next registry on the same port. */
  readonly keepData?: boolean | undefined;
}

/** Resolves with the hosts whose registry or cache it removed. Deleting an absent registry succeeds. */
export async function deleteRegistry(
  provider: Provider,
  options: DeleteRegistryOptions = {},
): Promise<string[]> {
  const { port, keepData, signal } = options;
  const labels = { [FORMAT_LABEL]: "", ...(port !== undefined && { [HOST_LABEL]: registryHost(port) }) };
  const containers = await provider.containers.list(labels, { signal });
  await Promise.all(containers.map(({ id }) => provider.containers.remove(id, { signal })));
  const volumes = keepData ? [] : await provider.volumes.list(labels, { signal });
  await Promise.all(volumes.map(({ name }) => provider.volumes.remove(name, { signal })));
  return [
    ...new Set([...containers, ...volumes].flatMap((removed) => removed.labels[HOST_LABEL] ?? [])),
  ].sort();
}
