import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../scenario.ts";

/** Returns a function that gives the seconds since this call. */
export function stopwatch(): () => number {
  const start = performance.now();
  return () => (performance.now() - start) / 1000;
}

export interface PollOptions {
  readonly everyMs?: number;
  readonly limitSeconds?: number;
}

/** Calls `look` until it returns something other than false or undefined. Errors mean "not yet". */
export async function until<T>(
  awaited: string,
  look: () => Promise<T | false | undefined>,
  { everyMs = 100, limitSeconds = 120 }: PollOptions = {},
): Promise<T> {
  const elapsed = stopwatch();
  for (;;) {
    let reason = "";
    try {
      const found = await look();
      if (found !== false && found !== undefined) return found;
    } catch (error) {
      reason = `: ${messageOf(error)}`;
    }
    if (elapsed() > limitSeconds) throw new Error(`waited ${limitSeconds} s for ${awaited}${reason}`);
    await sleep(everyMs);
  }
}
