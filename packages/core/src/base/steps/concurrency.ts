import { setMaxListeners } from "node:events";
import type { Cancel } from "../../contract/provider/index.ts";

type Task<T> = (signal: AbortSignal) => Promise<T>;

function childOf(parent: AbortSignal | undefined): { signal: AbortSignal; controller: AbortController } {
  const controller = new AbortController();
  const signal = parent ? AbortSignal.any([parent, controller.signal]) : controller.signal;
  setMaxListeners(0, signal);
  return { signal, controller };
}

/**
 * Maps the items concurrently, at most `limit` at a time. The first failure cancels the others and waits
 * for them, so that nothing is still at work when a rollback begins.
 */
export async function mapConcurrently<Item, Result>(
  items: readonly Item[],
  work: (item: Item, signal: AbortSignal) => Promise<Result>,
  options: Cancel & { readonly limit?: number },
): Promise<Result[]> {
  const { signal, controller } = childOf(options.signal);
  const results: Result[] = [];
  const queue = items.entries();
  const drain = async (): Promise<void> => {
    for (const [index, item] of queue) {
      signal.throwIfAborted();
      results[index] = await work(item, signal);
    }
  };
  const workers = Array.from({ length: Math.min(items.length, options.limit ?? Infinity) }, drain);
  await Promise.all(workers.map((worker) => worker.catch((error: unknown) => controller.abort(error))));
  signal.throwIfAborted();
  return results;
}

/** Settles as the first task does, after cancelling the others and waiting for them. */
export async function race<T>(tasks: readonly Task<T>[], options: Cancel): Promise<T> {
  options.signal?.throwIfAborted();
  const { signal, controller } = childOf(options.signal);
  const running = tasks.map((task) => task(signal));
  try {
    return await Promise.race(running);
  } finally {
    controller.abort();
    await Promise.allSettled(running);
    options.signal?.throwIfAborted();
  }
}
