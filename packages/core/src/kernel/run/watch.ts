import { KindredError } from "../../base/errors.ts";
import { sleep } from "../../base/wait.ts";
import { CLUSTER_LABEL } from "../../contract/names.ts";
import type { Context } from "../context/context.ts";
import type { NodeHandle } from "../node/handle.ts";

const INTERVAL_MS = 2000;

/** Rejects once a container that an operation relies on has stopped or gone. The list may grow meanwhile. */
export async function watchContainers(context: Context, watched: readonly NodeHandle[]): Promise<never> {
  const { provider, cluster } = context;
  for (;;) {
    await sleep(INTERVAL_MS, context);
    // The listing may be too old for a node that is added while it is made.
    const relied = [...watched];
    if (relied.length === 0) continue;
    // An engine that fails is for the operation to report.
    const now = await provider.containers
      .list({ [CLUSTER_LABEL]: cluster.name }, context)
      .catch(() => undefined);
    if (!now) continue;
    for (const { name } of relied) {
      const container = now.find((candidate) => candidate.name === name);
      if (container?.running && !container.paused) continue;
      const fate = !container ? "was removed" : container.paused ? "was paused" : "stopped";
      throw new KindredError("NOT_RUNNING", `node "${name}" ${fate} while it was needed`, {
        remedy: "Find out what did that, such as another program or a lack of memory, and try again.",
      });
    }
  }
}
