import { setTimeout as delay } from "node:timers/promises";
import { messageOf, type Cancel, type Containers } from "@kindred/provider-kit";

const ALREADY_STARTING = /task \w+: already exists|failed to start shim: mkdir \S+: file exists/;
const OTHER_START_MS = 30_000;
const POLL_MS = 100;

/** nerdctl fails to start a container that another call is starting. This then waits for that call's outcome. */
export async function startBesideOthers(
  containers: Containers,
  container: string,
  options: Cancel,
): Promise<void> {
  try {
    await containers.start(container, options);
  } catch (error) {
    if (!ALREADY_STARTING.test(messageOf(error))) throw error;
    const deadline = performance.now() + OTHER_START_MS;
    for (;;) {
      const [state] = await containers.inspect([container], options);
      if (state?.running) return;
      if (!state || performance.now() > deadline) throw error;
      await delay(POLL_MS);
    }
  }
}
