import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { createKindred, type KindredEvent, listProviders, type Provider } from "@kindred/core";
import { chooseProvider } from "@kindred/core/internal";
import type { Logger } from "pino";
import { Metrics } from "../telemetry/metrics.ts";
import { serveTelemetry, type ListenAddress } from "../telemetry/server.ts";
import { ClusterManager } from "./cluster.ts";
import type { BalancerOptions, Context } from "./context.ts";
import { EngineWatcher, type EngineScope } from "./engine.ts";

export interface RunOptions extends BalancerOptions, Pick<EngineScope, "clusters" | "onListing"> {
  readonly provider?: string | undefined;
  readonly metricsAddress?: ListenAddress;
  /** Runs once the engines have answered. */
  readonly onStarted?: () => Promise<void>;
}

/** Serves clusters until the signal aborts. */
export async function run(options: RunOptions, log: Logger, signal: AbortSignal): Promise<void> {
  const metrics = new Metrics();
  const identity = `${hostname()}_${process.pid}_${randomUUID().slice(0, 8)}`;
  const watchers = (await findProviders(options.provider, log, signal)).map((provider) => {
    const context: Context = { options, identity, metrics, log: log.child({ engine: provider.name }) };
    const kindred = createKindred({ provider });
    const which = options.clusters.length === 0 ? "every cluster" : options.clusters.join(", ");
    context.log.info(`watching for ${which}`);
    return new EngineWatcher({
      ...{ provider, metrics, log: context.log, clusters: options.clusters, onListing: options.onListing },
      serve: (name, inventory) => new ClusterManager(context, kindred.cluster(name), provider, inventory),
    });
  });

  const { metricsAddress } = options;
  const faults = (): string[] => watchers.flatMap((watcher) => watcher.faults());
  const server = metricsAddress && (await serveTelemetry(metricsAddress, metrics.registry, faults));
  if (server) metrics.includeProcess();
  await options.onStarted?.();
  await Promise.all(watchers.map((watcher) => watcher.run(signal)));
  server?.close();
  log.info("stopped; the load balancers keep running");
}

/** The chosen engine, or else every one that answers, since any of them may come to hold a cluster. */
async function findProviders(
  name: string | undefined,
  log: Logger,
  signal: AbortSignal,
): Promise<Provider[]> {
  const onEvent = (event: KindredEvent): void => {
    if (event.type === "warning") log.warn(event.message);
  };
  const usable =
    name === undefined ? (await listProviders({ signal })).filter((status) => status.usable) : [];
  // With none usable, choosing fails and says why for each.
  const names = usable.length > 0 ? usable.map((status) => status.name) : [name];
  return Promise.all(names.map((each) => chooseProvider({ name: each, signal, onEvent })));
}
