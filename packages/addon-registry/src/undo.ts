import { type AddonContext, hasCode, type NodeFile, type Provider } from "@kindred/core";
import { CLUSTER_LABEL, ignoring } from "@kindred/core/internal";
import { MAKER_LABEL } from "./labels.ts";
import { DATA_DIRECTORY, type Server } from "./servers.ts";
import type { Settings } from "./settings.ts";

/** Tells other creates that this node's cluster relies on the server's data. */
export function usageMarker({ volume }: Server): NodeFile {
  return { path: `/etc/kindred/registries/${volume}`, content: "" };
}

/** Removes what one call made, unless something has come to rely on it in the meantime. */
export async function undoLaunch(
  context: AddonContext<Settings>,
  server: Server,
  maker: string,
): Promise<void> {
  const { provider, cluster } = context;
  const made = { [MAKER_LABEL]: maker };
  const [containers, volumes] = await Promise.all([
    provider.containers.list(made, {}),
    provider.volumes.list(made, {}),
  ]);
  if (await usedByAnotherCluster(provider, server, cluster.name)) return;
  if (volumes.length > 0 && (await wasPushedTo(provider, server))) return;
  for (const { id } of containers) await provider.containers.remove(id, {});
  for (const { name } of volumes) await provider.volumes.remove(name, {}).catch(ignoring("VOLUME_IN_USE"));
}

async function usedByAnotherCluster(provider: Provider, server: Server, cluster: string): Promise<boolean> {
  for (const { id, labels } of await provider.containers.list({ [CLUSTER_LABEL]: "" }, {})) {
    if (labels[CLUSTER_LABEL] === cluster) continue;
    try {
      for await (const chunk of provider.containers.copyOut(id, usageMarker(server).path, {})) {
        if (chunk.length > 0) return true;
      }
    } catch (error) {
      // A node that cannot be read has not started yet, or is stopped, and will start the server itself.
      if (!hasCode(error, "NOT_FOUND", "NOT_RUNNING", "ENGINE_ERROR")) throw error;
    }
  }
  return false;
}

async function wasPushedTo(provider: Provider, server: Server): Promise<boolean> {
  if ("upstream" in server) return false;
  const argv = ["test", "-d", `${DATA_DIRECTORY}/docker/registry/v2/repositories`];
  const result = await provider.containers
    .exec(server.name, { argv }, {})
    .catch(ignoring("NOT_FOUND", "NOT_RUNNING"));
  return result?.exitCode === 0;
}
