import { setMaxListeners } from "node:events";
import { KindredError, type ClusterAccess, type Provider } from "@kindred/core";
import { backoff, pause, withTimeout } from "../control/time.ts";
import { explain } from "../explain.ts";
import { connect, type Connection } from "../kubernetes/connect.ts";
import { Lease } from "../kubernetes/lease.ts";
import type { Context } from "./context.ts";
import { startControllers, type Controllers } from "./controllers.ts";
import type { Inventory } from "./inventory.ts";

/** A cluster that is starting does not answer for a while, and that is no fault. */
const WAIT_LIMIT_MS = 90_000;
const CONNECT_LIMIT_MS = 120_000;
const RELEASE_LIMIT_MS = 2000;

/**
 * Serves one running cluster. Whatever breaks its connection, it starts over with fresh credentials and caches,
 * which is also all that a restarted, restored or recreated cluster needs.
 */
export class ClusterManager {
  readonly #context: Context;
  readonly #cluster: ClusterAccess;
  readonly #provider: Provider;
  readonly #stopping = new AbortController();
  readonly #finished: Promise<void>;
  #inventory: Inventory;
  #controllers: Controllers | undefined;
  #fault: string | undefined = "connecting";

  constructor(context: Context, cluster: ClusterAccess, provider: Provider, inventory: Inventory) {
    this.#context = { ...context, log: context.log.child({ cluster: cluster.name }) };
    this.#cluster = cluster;
    this.#provider = provider;
    this.#inventory = inventory;
    this.#finished = this.#run(this.#stopping.signal);
  }

  /** Why it is neither serving nor standing by. */
  get fault(): string | undefined {
    return this.#fault;
  }

  observe(inventory: Inventory): void {
    this.#inventory = inventory;
    this.#controllers?.observe(inventory);
  }

  /** Leaves every balancer running. */
  stop(): Promise<void> {
    this.#stopping.abort(new KindredError("STOPPED", "stopping"));
    return this.#finished;
  }

  async #run(signal: AbortSignal): Promise<void> {
    const { log } = this.#context;
    log.info("connecting to the cluster");
    let outage = { since: performance.now(), failures: 0, told: "" };
    while (!this.#stopped()) {
      const error = await this.#session(signal).catch((thrown: unknown) => thrown);
      if (this.#stopped()) return;
      if (this.#fault === undefined) {
        log.info(`reconnecting: ${explain(error)}`);
        outage = { since: performance.now(), failures: 0, told: "" };
      }
      this.#fault = explain(error);
      const overdue = performance.now() - outage.since > WAIT_LIMIT_MS && outage.told !== this.#fault;
      if (overdue) outage.told = this.#fault;
      log[overdue ? "warn" : "debug"](`cannot serve the cluster: ${this.#fault}`);
      await pause(backoff(++outage.failures, 500, outage.told ? 10_000 : 2000), signal);
    }
  }

  #stopped(): boolean {
    return this.#stopping.signal.aborted;
  }

  async #session(signal: AbortSignal): Promise<void> {
    using connection = await withTimeout(CONNECT_LIMIT_MS, signal, (limited) =>
      connect(this.#cluster, limited),
    );
    const lease = new Lease(connection.api, this.#context.identity);
    let standingBy = false;
    await lease.acquire(signal, (holder) => {
      if (!standingBy) this.#context.log.info({ holder }, "standing by: another manager serves this cluster");
      standingBy = true;
      this.#fault = undefined;
    });
    try {
      await this.#lead(connection, lease, signal);
    } finally {
      // If this fails, the lease runs out by itself.
      if (signal.aborted)
        await withTimeout(RELEASE_LIMIT_MS, undefined, (limit) => lease.release(limit)).catch(
          () => undefined,
        );
    }
  }

  /** Always rejects, with what ended it. */
  async #lead(connection: Connection, lease: Lease, stopping: AbortSignal): Promise<void> {
    stopping.throwIfAborted();
    const ending = new AbortController();
    setMaxListeners(Infinity, ending.signal);
    const fail = (cause: unknown): void =>
      ending.abort(new KindredError("STOPPED", explain(cause), { cause }));
    const stop = (): void => fail(stopping.reason);
    stopping.addEventListener("abort", stop);
    const { metrics } = this.#context;
    const labels = { engine: this.#provider.name, cluster: this.#cluster.name };
    metrics.leading.set(labels, 1);
    // The route decides whether every Service is published, so one that was judged wrongly must not last.
    connection.whenDirect?.(ending.signal).then(() => fail("container addresses can be reached now"), fail);
    const kept = lease.keep(ending.signal).catch(fail);
    try {
      this.#controllers = await startControllers({
        ...this.#context,
        ...{ cluster: this.#cluster, provider: this.#provider, connection, signal: ending.signal, fail },
        inventory: () => this.#inventory,
      });
      this.#fault = undefined;
    } catch (error) {
      fail(error);
    }
    await kept;
    await this.#controllers?.idle();
    this.#controllers = undefined;
    stopping.removeEventListener("abort", stop);
    metrics.leading.remove(labels);
    metrics.balancers.remove(labels);
    ending.signal.throwIfAborted();
  }
}
