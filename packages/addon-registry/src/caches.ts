import { type AddonContext, hasCode } from "@kindred/core";
import { messageOf } from "@kindred/core/internal";
import { launch, waitUntilServing } from "./launch.ts";
import supervise from "./scripts/supervise-cache.sh";
import { cacheServers, SERVER_PORT, type Cache } from "./servers.ts";
import type { Settings } from "./settings.ts";
import { deliverTrust, prepareTrust } from "./trust.ts";

/** A cache that is late goes on trying, and until it listens, nodes pull by themselves. */
const CACHE_START_LIMIT_MS = 15_000;

export async function ensureCaches(context: AddonContext<Settings>): Promise<void> {
  // All must have ended before a failure is undone.
  const outcomes = await Promise.allSettled(
    cacheServers(context.settings, context.network).map((cache) => ensureCache(context, cache)),
  );
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
}

async function ensureCache(context: AddonContext<Settings>, cache: Cache): Promise<void> {
  const trust = await prepareTrust(context, cache);
  // It exits when its upstream is out of reach, so restarting it always would never end while offline.
  const env = { ...context.proxyEnv, ...trust.env, REGISTRY_PROXY_REMOTEURL: cache.upstream };
  const argv = ["sh", "-c", supervise, "supervise-cache", String(SERVER_PORT)];
  await launch(context, cache, { argv, env, labels: trust.labels, restart: "once" });
  await deliverTrust(context, cache);
  try {
    await waitUntilServing(context, cache, {
      limitMs: CACHE_START_LIMIT_MS,
      cause: `${cache.upstream} has not answered it in ${CACHE_START_LIMIT_MS / 1000}s`,
    });
  } catch (error) {
    if (!hasCode(error, "REGISTRY_FAILED")) throw error;
    context.emit({
      type: "warning",
      message: `Nodes will pull from ${cache.host} without a cache. ${messageOf(error)}`,
      remedy: error.message.includes("unknown authority")
        ? "List that authority's certificate under caCertificates."
        : `Check that containers can reach ${cache.upstream}. Creating or starting a cluster tries again.`,
    });
  }
}
