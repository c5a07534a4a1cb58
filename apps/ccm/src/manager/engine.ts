import type { ContainerSummary, Provider } from "@kindred/core";
import { pause, withTimeout } from "../control/time.ts";
import { explain } from "../explain.ts";
import type { Context } from "./context.ts";
import { takeInventory, type Inventory } from "./inventory.ts";

const LISTING_LIMIT_MS = 60_000;
const SHORTEST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 5000;
/** Listing takes about this share of the time, however slow the engine is. */
const LISTING_SHARE = 1 / 40;

export interface Served {
  readonly fault: string | undefined;
  observe(inventory: Inventory): void;
  stop(): Promise<void>;
}

export interface EngineScope extends Pick<Context, "log" | "metrics"> {
  readonly provider: Provider;
  /** The clusters to serve. Empty means all. */
  readonly clusters: readonly string[];
  readonly serve: (cluster: string, inventory: Inventory) => Served;
  /** Called with each listing that succeeds. */
  readonly onListing?: ((clusters: ReadonlyMap<string, Inventory>) => void) | undefined;
}

/** Follows one engine's containers, and serves each cluster for as long as it runs. */
export class EngineWatcher {
  readonly #scope: EngineScope;
  readonly #served = new Map<string, Served>();
  #abandoned = new Set<string>();
  #fault: string | undefined = "not listed yet";

  constructor(scope: EngineScope) {
    this.#scope = scope;
  }

  faults(): string[] {
    const parts = [[this.#scope.provider.name, { fault: this.#fault }] as const, ...this.#served];
    return parts.flatMap(([name, { fault }]) => (fault === undefined ? [] : `${name}: ${fault}`));
  }

  async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const began = performance.now();
      await this.poll(signal);
      const share = (performance.now() - began) / LISTING_SHARE;
      await pause(Math.min(Math.max(share, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS), signal);
    }
    await Promise.all([...this.#served.values()].map((served) => served.stop()));
  }

  /** A listing that fails says nothing about what exists, and so changes nothing. */
  async poll(signal: AbortSignal): Promise<void> {
    const { provider, log, metrics } = this.#scope;
    try {
      await withTimeout(LISTING_LIMIT_MS, signal, async (limited) => {
        await this.#follow(await provider.containers.list({}, { signal: limited }), limited);
      });
      this.#fault = undefined;
    } catch (error) {
      if (signal.aborted) return;
      metrics.listingFailures.inc({ engine: provider.name });
      if (this.#fault !== explain(error)) log.warn(`the engine does not answer: ${explain(error)}`);
      this.#fault = explain(error);
    }
  }

  async #follow(containers: readonly ContainerSummary[], signal: AbortSignal): Promise<void> {
    const { clusters, log, serve, onListing } = this.#scope;
    const all = [...takeInventory(containers)];
    const found = new Map(all.filter(([name]) => clusters.length === 0 || clusters.includes(name)));
    const runs = (inventory?: Inventory): boolean => inventory?.nodes.some(({ running }) => running) ?? false;

    for (const [cluster, served] of this.#served) {
      if (runs(found.get(cluster))) continue;
      log.info(
        { cluster },
        found.get(cluster)?.nodes.length ? "the cluster has stopped" : "the cluster is gone",
      );
      this.#served.delete(cluster);
      await served.stop();
    }
    for (const [cluster, inventory] of found) {
      const served = this.#served.get(cluster);
      if (served) served.observe(inventory);
      else if (runs(inventory)) this.#served.set(cluster, serve(cluster, inventory));
    }
    await this.#sweep(found, signal);
    onListing?.(found);
  }

  /** Removes what `kind delete cluster` leaves, once two listings in a row have shown no node. */
  async #sweep(found: ReadonlyMap<string, Inventory>, signal: AbortSignal): Promise<void> {
    const before = this.#abandoned;
    const abandoned = [...found].filter(([, { nodes }]) => nodes.length === 0);
    this.#abandoned = new Set(abandoned.map(([cluster]) => cluster));
    for (const [cluster, { helpers }] of abandoned.filter(([name]) => before.has(name))) {
      for (const { id, name } of helpers) {
        await this.#scope.provider.containers.remove(id, { signal });
        this.#scope.log.info({ cluster, container: name }, "removed a load balancer whose cluster is gone");
      }
    }
  }
}
