import { hasCode, messageOf, type AddonContext } from "@kindred/core";
import { launch, waitUntilServing } from "./launch.ts";
import { cacheServers, type Cache } from "./servers.ts";
import type { Settings } from "./settings.ts";

export async function ensureCaches(context: AddonContext<Settings>): Promise<void> {
  // All must have ended before a failure is undone.
  const outcomes = await Promise.allSettled(
    cacheServers(context.settings, context.network).map((cache) => ensureCache(context, cache)),
  );
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
}

async function ensureCache(context: AddonContext<Settings>, cache: Cache): Promise<void> {
  // It exits when its upstream is out of reach, so restarting it always would never end while offline.
  const env = { ...context.proxyEnv, REGISTRY_PROXY_REMOTEURL: cache.upstream };
  await launch(context, cache, { env, restart: "once" });
  try {
    await waitUntilServing(context, cache);
  } catch (error) {
    if (!hasCode(error, "REGISTRY_FAILED")) throw error;
    context.emit({
      type: "warning",
      message: `Nodes will pull from ${cache.host} without a cache. ${messageOf(error)}`,
      remedy: `Check that containers can reach ${cache.upstream}. Creating or starting a cluster tries again.`,
    });
  }
}
