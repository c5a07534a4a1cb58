import { setTimeout as delay } from "node:timers/promises";
import { hasCode, messageOf } from "@kindred/core/provider";

const POLL = { attempts: 600, intervalMs: 100 };

/** Resolves once the container is gone. docker refuses to remove one that it is already removing. */
export async function removeContainer(remove: () => Promise<unknown>): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      await remove();
      return;
    } catch (error) {
      if (hasCode(error, "NOT_FOUND")) return;
      if (attempt === POLL.attempts || !messageOf(error).includes("already in progress")) throw error;
      await delay(POLL.intervalMs);
    }
  }
}
