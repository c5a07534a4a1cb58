import type { Cancel } from "@kindred/core/provider";

/** How long an aborted call waits for the engine to finish what cannot be left half done. */
const SETTLE_MS = 60_000;

/** Lets `work` finish even if the caller aborts, so that the caller can then find what it made. */
export async function settled<T>({ signal }: Cancel, work: (options: Cancel) => Promise<T>): Promise<T> {
  signal?.throwIfAborted();
  const deadline = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const startWaiting = (): void => {
    timer = setTimeout(() => deadline.abort(), SETTLE_MS);
  };
  signal?.addEventListener("abort", startWaiting);
  try {
    return await work({ signal: deadline.signal });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", startWaiting);
    signal?.throwIfAborted();
  }
}

/**
 * Remembers the first success of `load`. Callers that overlap share one attempt, which is aborted only
 * when all of them have given up.
 */
export function remembered<T>(load: (options: Cancel) => Promise<T>): (options: Cancel) => Promise<T> {
  let current: { result: Promise<T>; controller: AbortController; callers: number } | undefined;

  return async ({ signal }) => {
    signal?.throwIfAborted();
    if (!current) {
      const controller = new AbortController();
      current = { result: load({ signal: controller.signal }), controller, callers: 0 };
    }
    const attempt = current;
    attempt.callers++;
    try {
      return await untilAborted(attempt.result, signal);
    } catch (error) {
      // A caller that succeeds is never subtracted, so a success stays.
      if (--attempt.callers === 0) {
        attempt.controller.abort();
        current = undefined;
      }
      throw error;
    }
  };
}

export async function untilAborted<T>(result: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  let giveUp = (): void => undefined;
  const aborted = new Promise<never>((_, reject) => (giveUp = () => reject(signal?.reason as Error)));
  signal?.addEventListener("abort", giveUp);
  try {
    return await Promise.race([result, aborted]);
  } finally {
    signal?.removeEventListener("abort", giveUp);
  }
}
