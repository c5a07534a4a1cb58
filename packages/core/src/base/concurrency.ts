import { setMaxListeners } from "node:events";
import type { Cancel } from "./cancel.ts";

type Task<T> = (signal: AbortSignal) => Promise<T>;

/** `AbortSignal.any` would leave a trace of every call on a parent that lives for weeks. */
export async function withChildSignal<T>(
  { signal: parent }: Cancel,
  work: (controller: AbortController) => Promise<T>,
): Promise<T> {
  parent?.throwIfAborted();
  const controller = new AbortController();
  const relay = (): void => controller.abort(parent?.reason);
  // Every engine call in flight listens, and a large cluster has many. With 0, undici fails on Node.js 20.
  setMaxListeners(Infinity, controller.signal);
  parent?.addEventListener("abort", relay);
  return work(controller).finally(() => parent?.removeEventListener("abort", relay));
}

/**
 * Maps the items concurrently, at most `limit` at a time. The first failure cancels the others and waits
 * for them, so that nothing is still at work when a rollback begins.
 */
export function mapConcurrently<Item, Result>(
  items: readonly Item[],
  work: (item: Item, signal: AbortSignal) => Promise<Result>,
  options: Cancel & { readonly limit?: number | undefined },
): Promise<Result[]> {
  return withChildSignal(options, async (controller) => {
    const { signal } = controller;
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
  });
}

/** Settles as the first task does, after cancelling the others and waiting for them. */
export function race<T>(tasks: readonly Task<T>[], options: Cancel): Promise<T> {
  return withChildSignal(options, async (controller) => {
    const running = tasks.map((task) => task(controller.signal));
    try {
      return await Promise.race(running);
    } finally {
      controller.abort();
      await Promise.allSettled(running);
      options.signal?.throwIfAborted();
    }
  });
}
