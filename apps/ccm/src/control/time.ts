import { setTimeout as sleep } from "node:timers/promises";
import { KindredError } from "@kindred/core";

/** Waits, but no longer than until the signal aborts. It never rejects. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => undefined);
}

/** Doubles from `firstMs` with each failure, up to `mostMs`. */
export function backoff(failures: number, firstMs: number, mostMs: number): number {
  return Math.min(firstMs * 2 ** (failures - 1), mostMs);
}

/** Runs the work with a signal that also aborts, with `TIMEOUT`, once the time is up. */
export async function within<T>(
  ms: number,
  parent: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  parent?.throwIfAborted();
  // AbortSignal.any would leave a trace of every call on a parent that lives for weeks.
  const limit = new AbortController();
  const relay = (): void => limit.abort(parent?.reason);
  const timer = setTimeout(() => limit.abort(new KindredError("TIMEOUT", `no answer in ${ms / 1000}s`)), ms);
  parent?.addEventListener("abort", relay);
  try {
    return await work(limit.signal);
  } catch (error) {
    // Node's own functions would only say that they were aborted.
    throw limit.signal.aborted ? limit.signal.reason : error;
  } finally {
    clearTimeout(timer);
    parent?.removeEventListener("abort", relay);
  }
}
