import { KindredError } from "@kindred/core";
import { sleep, withDeadline } from "@kindred/core/addon";

/** Waits, but no longer than until the signal aborts. It never rejects. */
export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(ms, { signal }).catch(() => undefined);
}

/** Doubles from `firstMs` with each failure, up to `mostMs`. */
export function backoff(failures: number, firstMs: number, mostMs: number): number {
  return Math.min(firstMs * 2 ** (failures - 1), mostMs);
}

/** Cancels the work once the time is up, and rejects with `TIMEOUT`. */
export function withTimeout<T>(
  timeoutMs: number,
  signal: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const expired = (): Error => new KindredError("TIMEOUT", `no answer in ${timeoutMs / 1000}s`);
  return withDeadline(work, { timeoutMs, signal, expired });
}
