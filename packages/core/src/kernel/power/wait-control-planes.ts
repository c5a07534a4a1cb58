import { hasCode } from "../../base/errors.ts";
import { formatSeconds } from "../../base/wait.ts";
import type { Work } from "../../base/work.ts";
import type { LiveCluster } from "../context/context.ts";
import { nodeReady, waitFor } from "../kubernetes/readiness.ts";
import { kubeletReported } from "./reported-since-boot.ts";

/** kind's `--wait`, which only warns when time is up. */
export async function waitForControlPlanes(
  work: Work,
  { members, api }: LiveCluster,
  timeoutMs = 0,
): Promise<void> {
  if (timeoutMs <= 0) return;
  await work.step(
    `Waiting ≤ ${formatSeconds(timeoutMs)} for control-plane = Ready`,
    async ({ signal, progress, emit }) => {
      const started = performance.now();
      const conditions = members.controlPlanes.flatMap((node) => [
        kubeletReported(api, node),
        nodeReady(api, node),
      ]);
      try {
        await waitFor(conditions, { signal, progress, timeoutMs });
        emit({ type: "info", message: `Ready after ${formatSeconds(performance.now() - started)}` });
      } catch (error) {
        if (!hasCode(error, "NOT_READY")) throw error;
        emit({ type: "warning", message: error.message });
      }
    },
  );
}
