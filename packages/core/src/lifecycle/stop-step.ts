import { mapConcurrently } from "../base/steps/concurrency.ts";
import type { Step } from "../base/steps/runner.ts";
import { runHooks, warnOfMissingAddons } from "../parts/addon-hooks.ts";
import { recordIfReadable } from "../parts/cluster/record.ts";
import type { NodeHandle } from "../parts/node/handle.ts";
import { endPods, powerOff } from "../parts/node/shutdown.ts";
import type { Call } from "./frame/call.ts";
import { listPublishers } from "./ports/publishers.ts";

export interface Stopping {
  readonly containers: readonly NodeHandle[];
  /** Takes the place of each pod's own grace period. */
  readonly graceSeconds?: number | undefined;
  /** The addons and added ports stop too. */
  readonly isWholeCluster: boolean;
  readonly title: string;
}

/** Pods go first, on all nodes, so that they have the API, DNS and each other while they exit. */
export function stopStep(call: Call, { containers, graceSeconds, isWholeCluster, title }: Stopping): Step {
  const running = containers.filter(({ container }) => container.running);
  return {
    id: "stop-nodes",
    title: running.length > 0 ? title : undefined,
    async run(context) {
      const [emptied, record] = await Promise.all([
        mapConcurrently(
          running,
          (node, signal) => endPods(call.provider, node, { ...context, signal, graceSeconds }),
          context,
        ),
        isWholeCluster ? recordIfReadable(containers, context) : undefined,
      ]);
      if (record) {
        const hookScope = { ...call, ...context, record };
        warnOfMissingAddons(hookScope);
        await runHooks(hookScope, (addon, context) => addon.stop?.(context), { couldNot: "stop" });
      }
      // A stopped cluster holds no host port.
      await mapConcurrently(
        isWholeCluster ? await listPublishers({ ...call, ...context }) : [],
        ({ container }, signal) => call.provider.containers.stop(container.id, { signal, graceSeconds: 0 }),
        context,
      );
      await powerOff(call.provider, emptied, context);
    },
  };
}
