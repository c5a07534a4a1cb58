import { setTimeout } from "node:timers/promises";
import type { Cancel } from "./cancel.ts";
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

/** Cancels the work when time is up, and then resolves with `undefined`. */
export function within<T>(
  timeoutMs: number,
  work: (signal: AbortSignal) => Promise<T>,
  options: Cancel,
): Promise<T | undefined> {
  return race<T | undefined>([work, (signal) => sleep(timeoutMs, { signal }).then(() => undefined)], options);
}

/** As `poll`, but it resolves with `undefined` when time is up. */
export function pollFor<T>(
  probe: (signal: AbortSignal) => Promise<T | undefined | false>,
  options: Cancel & { readonly timeoutMs: number; readonly intervalMs: number },
): Promise<T | undefined> {
  const { timeoutMs, intervalMs } = options;
  return within(timeoutMs, (signal) => poll(() => probe(signal), { signal, intervalMs }), options);
}

/** Cancels the work when time is up, and rejects with the error that `expired` makes then. */
export async function withDeadline<T>(
  work: (signal: AbortSignal) => Promise<T>,
  options: Cancel & { readonly timeoutMs: number; readonly expired: () => Error | Promise<Error> },
): Promise<T> {
  const outcome = await within(
    options.timeoutMs,
    async (signal) => ({ result: await work(signal) }),
    options,
  );
  if (!outcome) throw await options.expired();
  return outcome.result;
}

export function formatSeconds(ms: number): string {
  return `${Number((ms / 1000).toFixed(1))}s`;
}
