import { hasCode } from "@kindred/core";
import { backoff, withTimeout } from "./time.ts";

/** The code of a failure that only a change to the object can cure, and so is not retried. */
export const INVALID_OBJECT = "INVALID_OBJECT";

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 30_000;
const RECONCILE_LIMIT_MS = 120_000;

export interface QueueOptions {
  readonly workers: number;
  readonly signal: AbortSignal;
  readonly reconcile: (key: string, signal: AbortSignal) => Promise<void>;
  readonly report: (outcome: Outcome) => void;
}

export interface Outcome {
  readonly key: string;
  readonly seconds: number;
  readonly error?: unknown;
}

/** Reconciles keys in the order they were added. No key runs twice at once, and failures back off. */
export class WorkQueue {
  readonly #options: QueueOptions;
  readonly #waiting = new Set<string>();
  readonly #running = new Map<string, Promise<void>>();
  readonly #retries = new Map<string, { readonly failures: number; readonly timer: NodeJS.Timeout }>();

  constructor(options: QueueOptions) {
    this.#options = options;
  }

  add(key: string): void {
    this.#waiting.add(key);
    this.#dispatch();
  }

  /** Resolves when nothing is running. Retries that are not yet due do not count. */
  async idle(): Promise<void> {
    while (this.#running.size > 0) await Promise.all(this.#running.values());
  }

  #dispatch(): void {
    for (const key of this.#waiting) {
      if (this.#options.signal.aborted || this.#running.size >= this.#options.workers) return;
      if (this.#running.has(key)) continue;
      this.#waiting.delete(key);
      // The work begins a moment later, so that the key counts as running if it adds itself.
      const work = Promise.resolve(key).then((next) => this.#run(next));
      this.#running.set(key, work);
    }
  }

  async #run(key: string): Promise<void> {
    const { signal, reconcile, report } = this.#options;
    const began = performance.now();
    const seconds = (): number => (performance.now() - began) / 1000;
    const retry = this.#retries.get(key);
    clearTimeout(retry?.timer);
    this.#retries.delete(key);
    try {
      await withTimeout(RECONCILE_LIMIT_MS, signal, (limited) => reconcile(key, limited));
      report({ key, seconds: seconds() });
    } catch (error) {
      if (signal.aborted) return;
      report({ key, seconds: seconds(), error });
      if (!hasCode(error, INVALID_OBJECT)) this.#retry(key, (retry?.failures ?? 0) + 1);
    } finally {
      this.#running.delete(key);
      this.#dispatch();
    }
  }

  #retry(key: string, failures: number): void {
    const timer = setTimeout(() => this.add(key), backoff(failures, FIRST_RETRY_MS, LONGEST_RETRY_MS));
    this.#retries.set(key, { failures, timer: timer.unref() });
  }
}
