import { setTimeout } from "node:timers/promises";
import type { Cancel } from "../../contract/provider/index.ts";
import { race } from "./concurrency.ts";

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Unlike Node's own, it rejects with the signal's reason. */
export async function sleep(ms: number, { signal }: Cancel): Promise<void> {
  await setTimeout(Math.min(ms, LONGEST_TIMER_MS), undefined, { signal }).catch(() => undefined);
  signal?.throwIfAborted();
}

/** Calls `probe` until it gives something other than `undefined` or `false`. */
export async function poll<T>(
  probe: () => Promise<T | undefined | false>,
  options: Cancel & { readonly intervalMs: number },
): Promise<T> {
  for (;;) {
    const result = await probe();
    if (result !== undefined && result !== false) return result;
    await sleep(options.intervalMs, options);
  }
}

/** Cancels the work when time is up, and rejects with the error that `expired` makes then. */
export function withDeadline<T>(
  work: (signal: AbortSignal) => Promise<T>,
  options: Cancel & { readonly timeoutMs: number; readonly expired: () => Error },
): Promise<T> {
  const expire = async (signal: AbortSignal): Promise<never> => {
    await sleep(options.timeoutMs, { signal });
    throw options.expired();
  };
  return race([work, expire], options);
}

export function formatSeconds(ms: number): string {
  return `${Number((ms / 1000).toFixed(1))}s`;
}
